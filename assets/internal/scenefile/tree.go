package scenefile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A value is a piece of a TOML document that remembers where it was written, so that a
// wrong one can be reported with its line. go-toml's decoder does not keep that.
type value struct {
	kind   unstable.Kind // InlineTable for any table
	offset int           // of its key
	text   string        // of a string, number or boolean
	items  []*value
	keys   []string // of a table, in the order written
	fields map[string]*value
	headed bool // it has had a [header], or is an array of [[headers]]
}

// A placedError is a mistake at an offset of the file.
type placedError struct {
	offset int
	text   string
}

func (e *placedError) Error() string { return e.text }

func newTable(offset int) *value {
	return &value{kind: unstable.InlineTable, offset: offset, fields: map[string]*value{}}
}

func (v *value) isTable() bool { return v.fields != nil }

func (v *value) put(key string, field *value) *value {
	v.keys, v.fields[key] = append(v.keys, key), field
	return field
}

// equals ignores where the two are written. Either may be nil.
func (v *value) equals(other *value) bool {
	if v == nil || other == nil {
		return v == other
	}
	return v.kind == other.kind && v.text == other.text && slices.EqualFunc(v.items, other.items, (*value).equals) &&
		maps.EqualFunc(v.fields, other.fields, (*value).equals)
}

func parseTree(text []byte) (*value, error) {
	var parser unstable.Parser
	parser.Reset(text)
	root := newTable(0)
	for current := root; parser.NextExpression(); {
		var err error
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			err = current.assign(e)
		} else {
			current, err = root.open(e)
		}
		if err != nil {
			return nil, err
		}
	}
	if e, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of the text, so their capacities give its offset.
		offset, hint := min(max(cap(text)-cap(e.Highlight), 0), len(text)), ""
		line, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:offset], '\n')+1:], []byte("\n"))
		if bytes.Contains(line, []byte(`\`)) {
			hint = "; write a path with / or in 'single quotes'"
		}
		return nil, &placedError{offset, "this is not valid TOML: " + e.Message + hint}
	}
	return root, parser.Error()
}

// descend follows a dotted key to the table that holds its last part.
func (v *value) descend(node *unstable.Node) (table *value, key string, offset int, err error) {
	for parts := node.Key(); parts.Next(); {
		key, offset = string(parts.Node().Data), int(parts.Node().Raw.Offset)
		if parts.IsLast() {
			break
		}
		next := v.fields[key]
		if next == nil {
			next = v.put(key, newTable(offset))
		} else if next.headed && len(next.items) > 0 {
			next = next.items[len(next.items)-1]
		}
		v = next
		if !v.isTable() {
			return nil, "", 0, &placedError{offset, fmt.Sprintf("%.60q is not a table", key)}
		}
	}
	return v, key, offset, nil
}

func twice(key string, offset int) error {
	return &placedError{offset, fmt.Sprintf("%.60q is set twice", key)}
}

// open handles a [header] or a [[header]].
func (v *value) open(node *unstable.Node) (*value, error) {
	parent, key, offset, err := v.descend(node)
	if err != nil {
		return nil, err
	}
	field := parent.fields[key]
	if node.Kind == unstable.Table {
		if field == nil {
			field = parent.put(key, newTable(offset))
		} else if field.headed || !field.isTable() {
			return nil, twice(key, offset)
		}
		field.headed = true
		return field, nil
	}
	if field == nil {
		field = parent.put(key, &value{kind: unstable.Array, offset: offset, headed: true})
	} else if !field.headed || field.isTable() {
		return nil, twice(key, offset)
	}
	field.items = append(field.items, newTable(offset))
	return field.items[len(field.items)-1], nil
}

func (v *value) assign(node *unstable.Node) error {
	parent, key, offset, err := v.descend(node)
	if err != nil {
		return err
	}
	if parent.fields[key] != nil {
		return twice(key, offset)
	}
	field, err := convert(node.Value(), offset)
	parent.put(key, field)
	return err
}

func convert(node *unstable.Node, offset int) (*value, error) {
	v := &value{kind: node.Kind, offset: offset, text: string(node.Data)}
	if node.Kind == unstable.InlineTable {
		v = newTable(offset)
	}
	for children := node.Children(); children.Next(); {
		if v.isTable() {
			if err := v.assign(children.Node()); err != nil {
				return nil, err
			}
			continue
		}
		item, err := convert(children.Node(), offset)
		if err != nil {
			return nil, err
		}
		v.items = append(v.items, item)
	}
	return v, nil
}
