// Package tomledit changes values in a TOML document, and leaves every other byte as it was: comments, order,
// spelling and line endings. What it adds follows the style of its neighbours.
package tomledit

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/shadowpass/shadowpass/internal/files"
)

// A Document is a text that is being edited. After an edit that fails, the others do nothing, and Err says why.
type Document struct {
	mark, text []byte // the first is a byte-order mark, or empty
	root       *node
	err        error
}

// A Path leads to a value: by some keys from the top or, if it has a List, from one table of that array.
type Path struct {
	List  string
	Index int
	Keys  []string
}

// To returns the path that goes on by more keys.
func (p Path) To(keys ...string) Path { return Path{p.List, p.Index, slices.Concat(p.Keys, keys)} }

// A Field is a key, and its value as TOML.
type Field struct{ Key, Value string }

// Parse does not keep or change the text.
func Parse(text []byte) (*Document, error) {
	body := files.TrimBOM(text)
	d := &Document{mark: bytes.Clone(text[:len(text)-len(body)]), text: bytes.Clone(body)}
	d.root = newTable()
	d.adopt(d.text)
	return d, d.err
}

// Bytes returns a copy of the text.
func (d *Document) Bytes() []byte { return slices.Concat(d.mark, d.text) }

// Err returns the first edit's error.
func (d *Document) Err() error { return d.err }

// follow returns the nodes along a path, as far as there are any. The first is the top, or the list's table.
func (d *Document) follow(p Path) (nodes []*node) {
	n := d.root
	if p.List != "" {
		if p.Index < 0 || p.Index >= d.Len(p.List) {
			return nil
		}
		n = n.fields[p.List].items[p.Index]
	}
	for i := 0; n != nil; i++ {
		if nodes = append(nodes, n); i == len(p.Keys) {
			break
		}
		n = n.fields[p.Keys[i]]
	}
	return nodes
}

// find returns an empty node if there is none.
func (d *Document) find(p Path) *node {
	if nodes := d.follow(p); len(nodes) > len(p.Keys) {
		return nodes[len(p.Keys)]
	}
	return &node{}
}

// Len returns the length of an array at the top.
func (d *Document) Len(list string) int { return len(d.find(Path{Keys: []string{list}}).items) }

// Has reports whether there is a value.
func (d *Document) Has(p Path) bool { return d.find(p).kind != unstable.Invalid }

// Text returns a string without its quotes, or a number or a boolean as it is written. Otherwise it is empty.
func (d *Document) Text(p Path) string { return d.find(p).text }

// Texts returns the Text of each item of an array, or that of a plain value alone.
func (d *Document) Texts(p Path) (texts []string) {
	n := d.find(p)
	if n.inOnePiece() && n.kind != unstable.Array && n.kind != unstable.Table {
		return []string{n.text}
	}
	for _, item := range n.items {
		texts = append(texts, item.text)
	}
	return texts
}

// Numbers is Texts for numbers. It is nil if any is not one.
func (d *Document) Numbers(p Path) (numbers []float64) {
	for _, text := range d.Texts(p) {
		x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		if whole, wholeErr := strconv.ParseInt(text, 0, 64); wholeErr == nil {
			x = float64(whole)
		} else if err != nil {
			return nil
		}
		numbers = append(numbers, x)
	}
	return numbers
}

// Fields returns those of a table, in order. A value that is written in several pieces is joined into one.
func (d *Document) Fields(p Path) []Field { return d.fieldsOf(d.find(p)) }

func (d *Document) fieldsOf(n *node) (fields []Field) {
	for _, key := range n.keys {
		fields = append(fields, Field{key, d.joined(n.fields[key])})
	}
	return fields
}

func (d *Document) joined(n *node) string {
	if n.inOnePiece() {
		return string(d.text[n.value.from:n.value.to])
	} else if n.kind == unstable.Table {
		return inlineTable(d.fieldsOf(n))
	}
	var items []string
	for _, item := range n.items {
		items = append(items, d.joined(item))
	}
	return Array(items...)
}

// Quote returns a string as TOML, on one line.
func Quote(text string) string {
	line, _ := toml.Marshal(map[string]string{"k": strings.ToValidUTF8(text, "\uFFFD")}) // any string can be written
	quoted := strings.TrimSuffix(strings.TrimPrefix(string(line), "k = "), "\n")
	if quoted[0] == '\'' && !strings.ContainsAny(text, `"\`) {
		return `"` + quoted[1:len(quoted)-1] + `"`
	}
	return quoted
}

// Array returns some values as one.
func Array(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

// Numbers returns one number, or an array of several, with the fewest digits that give the same float32s.
func Numbers[F float32 | float64](values ...F) string {
	items := make([]string, len(values))
	for i, x := range values {
		items[i] = strconv.FormatFloat(float64(x), 'f', -1, 32)
		if x == 0 {
			items[i] = "0"
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return Array(items...)
}

func dotted(keys ...string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	keys = slices.Clone(keys)
	for i, key := range keys {
		if key == "" || strings.Trim(key, bare) != "" {
			keys[i] = Quote(key)
		}
	}
	return strings.Join(keys, ".")
}

func (f Field) String() string { return dotted(f.Key) + " = " + f.Value }

func inlineTable(fields []Field) string {
	if len(fields) == 0 {
		return "{}"
	}
	pairs := make([]string, len(fields))
	for i, f := range fields {
		pairs[i] = f.String()
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}
