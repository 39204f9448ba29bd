package tomledit

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A span is a range of the text.
type span struct{ from, to int }

// A node is a value, and where it is written.
type node struct {
	kind  unstable.Kind // Table for any table
	text  string        // of a string, number or boolean
	value span          // empty unless it is written in one piece
	// own is its key and value, or its header, or as an item of an array its value. A table that is only implied by
	// the keys of others has none.
	own    span
	nested bool // it is inside brackets or braces

	items  []*node
	keys   []string
	fields map[string]*node
	last   span // the last key and value that is written directly in it, or else its header
}

func newTable() *node { return &node{kind: unstable.Table, fields: map[string]*node{}} }

func (n *node) inOnePiece() bool { return n.value.to > 0 }

func (n *node) put(key string, field *node) *node {
	n.keys, n.fields[key] = append(n.keys, key), field
	return field
}

// pieces appends all the ranges in which a node is written.
func (n *node) pieces(all []span) []span {
	if n.own.to > 0 {
		all = append(all, n.own)
	}
	if n.inOnePiece() {
		return all
	}
	for _, item := range n.items {
		all = item.pieces(all)
	}
	for _, field := range n.fields {
		all = field.pieces(all)
	}
	return all
}

// A builder makes the tree. The parser says where keys and plain values are, and brackets are found from those.
type builder struct {
	text []byte
	at   int // the end of what has been read
}

func parse(text []byte) (*node, error) {
	var parser unstable.Parser
	parser.Reset(text)
	b, root := builder{text: text}, newTable()
	for current := root; parser.NextExpression(); {
		var err error
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			err = b.assign(current, e, false)
		} else {
			current, err = b.open(root, e)
		}
		if err != nil {
			return nil, err
		}
	}
	return root, parser.Error()
}

// next returns the offset of the next token, past spaces, comments, commas and equals signs.
func (b *builder) next() int {
	for ; b.at < len(b.text); b.at++ {
		if b.text[b.at] == '#' {
			b.at = lineEnd(b.text, b.at) - 1
		} else if !strings.ContainsRune(" \t\r\n,=", rune(b.text[b.at])) {
			break
		}
	}
	return b.at
}

// descend follows a dotted key to the table that holds its last part.
func (b *builder) descend(table *node, e *unstable.Node) (_ *node, key string, err error) {
	for parts := e.Key(); parts.Next(); {
		raw := parts.Node().Raw
		if key, b.at = string(parts.Node().Data), int(raw.Offset+raw.Length); parts.IsLast() {
			break
		}
		next := table.fields[key]
		if next == nil {
			next = table.put(key, newTable())
		} else if len(next.items) > 0 && !next.inOnePiece() {
			next = next.items[len(next.items)-1]
		}
		if table = next; table.kind != unstable.Table || table.inOnePiece() {
			return nil, "", fmt.Errorf("%q cannot be added to", key)
		}
	}
	return table, key, nil
}

// open handles a [header] or a [[header]].
func (b *builder) open(root *node, e *unstable.Node) (*node, error) {
	from := b.next()
	parent, key, err := b.descend(root, e)
	if err != nil {
		return nil, err
	}
	field, table := parent.fields[key], newTable()
	b.at = b.next() + 1
	switch {
	case e.Kind == unstable.Table && field == nil:
		parent.put(key, table)
	case e.Kind == unstable.Table && field.kind == unstable.Table && field.own.to == 0:
		table = field
	case e.Kind == unstable.ArrayTable && field == nil:
		b.at++
		parent.put(key, &node{kind: unstable.Array, items: []*node{table}})
	case e.Kind == unstable.ArrayTable && field.kind == unstable.Array && !field.inOnePiece():
		b.at, field.items = b.at+1, append(field.items, table)
	default:
		return nil, fmt.Errorf("%q is set twice", key)
	}
	table.own = span{from, b.at}
	table.last = table.own
	return table, nil
}

func (b *builder) assign(table *node, e *unstable.Node, nested bool) error {
	from := b.next()
	parent, key, err := b.descend(table, e)
	if err != nil {
		return err
	} else if parent.fields[key] != nil {
		return fmt.Errorf("%q is set twice", key)
	}
	field, err := b.value(e.Value())
	if err == nil {
		field.own, field.nested = span{from, b.at}, nested
		table.last = parent.put(key, field).own
	}
	return err
}

func (b *builder) value(e *unstable.Node) (n *node, err error) {
	from := b.next()
	n = &node{kind: e.Kind, text: string(e.Data)}
	if e.Kind == unstable.InlineTable {
		n = newTable()
	}
	switch e.Kind {
	case unstable.InlineTable, unstable.Array:
		b.at++
		for children := e.Children(); err == nil && children.Next(); {
			var item *node
			if e.Kind == unstable.InlineTable {
				err = b.assign(n, children.Node(), true)
			} else if item, err = b.value(children.Node()); err == nil {
				item.own, item.nested, n.items, n.last = item.value, true, append(n.items, item), item.value
			}
		}
		b.at = b.next() + 1
	case unstable.String:
		b.at = from + int(e.Raw.Length)
	default:
		b.at = from + len(e.Data)
	}
	n.value = span{from, b.at}
	return n, err
}

// lineEnd returns where the line that an offset is in ends, before its line break.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

// indentAt returns what comes before an offset in its line, if that is only spaces.
func indentAt(text []byte, at int) (indent string, first bool) {
	before := string(text[bytes.LastIndexByte(text[:at], '\n')+1 : at])
	if strings.Trim(before, " \t") != "" {
		return "", false
	}
	return before, true
}
