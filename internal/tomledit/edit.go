package tomledit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A splice puts some text in place of a span.
type splice struct {
	span
	text string
}

func insertion(at int, text string) splice { return splice{span{at, at}, text} }

// apply makes some splices, each of which must lie before the last, and reads the text again.
func (d *Document) apply(splices ...splice) {
	text := d.text
	for _, s := range splices {
		text = slices.Concat(text[:s.from], []byte(s.text), text[s.to:])
	}
	d.adopt(text)
}

func (d *Document) adopt(text []byte) {
	if d.err != nil {
		return
	}
	root, err := parse(text)
	if d.err = err; err == nil {
		d.text, d.root = text, root
	}
}

func (d *Document) lineBreak() string {
	if bytes.HasPrefix(d.text[lineEnd(d.text, 0):], []byte("\r")) {
		return "\r\n"
	}
	return "\n"
}

// Set gives a key a value, which is TOML. It makes the key, and the tables above it, if need be.
func (d *Document) Set(p Path, value string) {
	if n := d.find(p); n.inOnePiece() {
		d.apply(splice{n.value, value})
		return
	}
	d.Delete(p)
	nodes := d.follow(p)
	if len(nodes) == 0 || len(nodes) > len(p.Keys) || nodes[len(nodes)-1].kind != unstable.Table {
		d.err = cmp.Or(d.err, fmt.Errorf("there is no table to hold %s", dotted(p.Keys...)))
		return
	}
	missing := len(nodes) - 1 // the first key that is
	if p.List == "" && missing == 0 && len(p.Keys) == 2 {
		d.addSection(len(d.text), "["+dotted(p.Keys[0])+"]", []Field{{p.Keys[1], value}})
		return
	}
	for _, key := range slices.Backward(p.Keys[missing+1:]) {
		value = inlineTable([]Field{{key, value}})
	}
	holder := missing // a table that dotted keys imply has no place of its own, so it gets another of those
	for holder > 0 && nodes[holder].own.to == 0 {
		holder--
	}
	table, pair := nodes[holder], dotted(p.Keys[holder:missing+1]...)+" = "+value
	switch indent, _ := indentAt(d.text, table.last.from); {
	case table.inOnePiece():
		d.addItem(table, pair)
	case table.last.to == 0:
		d.apply(insertion(0, pair+d.lineBreak()))
	default:
		d.apply(insertion(lineEnd(d.text, table.last.to), d.lineBreak()+indent+pair))
	}
}

// SetNumbers is Set for a number or an array of them. Those that stay the same keep their spelling.
func (d *Document) SetNumbers(p Path, values ...float64) {
	n, old := d.find(p), d.Numbers(p)
	items := n.items
	if n.kind != unstable.Array {
		items = []*node{n}
	}
	if len(old) != len(values) || n.kind == unstable.String {
		d.Set(p, Numbers(values...))
		return
	}
	var splices []splice
	for i, item := range slices.Backward(items) {
		if float32(old[i]) != float32(values[i]) {
			splices = append(splices, splice{item.value, Numbers(values[i])})
		}
	}
	d.apply(splices...)
}

// addItem adds to what is inside brackets or braces, on a line of its own if the last is.
func (d *Document) addItem(to *node, item string) {
	indent, ownLine := indentAt(d.text, to.last.from)
	end := lineEnd(d.text, to.last.to)
	switch {
	case to.last.to == 0 && to.kind == unstable.Table:
		d.apply(insertion(to.value.from+1, " "+item+" "))
	case to.last.to == 0:
		d.apply(insertion(to.value.from+1, item))
	case !ownLine || end >= to.value.to:
		d.apply(insertion(to.last.to, ", "+item))
	case bytes.HasPrefix(bytes.TrimLeft(d.text[to.last.to:], " \t"), []byte(",")):
		d.apply(insertion(end, d.lineBreak()+indent+item+","))
	default:
		d.apply(insertion(end, d.lineBreak()+indent+item), insertion(to.last.to, ","))
	}
}

// addSection puts a header and its keys at the end of a line, after a blank one.
func (d *Document) addSection(at int, header string, fields []Field) {
	lines := []string{"", "", header}
	for _, f := range fields {
		lines = append(lines, f.String())
	}
	if at == len(d.text) {
		at = len(bytes.TrimRight(d.text, "\r\n"))
	}
	d.apply(insertion(at, strings.Join(lines, d.lineBreak())))
}

// Append adds a table to the end of an array at the top.
func (d *Document) Append(list string, fields ...Field) {
	n, at := d.find(Path{Keys: []string{list}}), len(d.text)
	if n.inOnePiece() {
		d.addItem(n, inlineTable(fields))
		return
	} else if len(n.items) > 0 {
		last := slices.MaxFunc(n.items[len(n.items)-1].pieces(nil), func(a, b span) int { return a.to - b.to })
		at = lineEnd(d.text, last.to)
	}
	d.addSection(at, "[["+dotted(list)+"]]", fields)
}

// Delete removes a value, or a table of a list, if it is there. Comments on its lines stay, unless they are inside its
// brackets.
func (d *Document) Delete(p Path) {
	nodes := d.follow(p)
	if len(nodes) <= len(p.Keys) {
		return
	}
	pieces := nodes[len(p.Keys)].pieces(nil)
	nested := slices.ContainsFunc(nodes[:len(p.Keys)], (*node).inOnePiece) || nodes[len(p.Keys)].nested
	slices.SortFunc(pieces, func(a, b span) int { return b.from - a.from })
	text := d.text
	for _, s := range pieces {
		text = cut(text, s, nested)
	}
	d.adopt(text)
}

// cut removes a span, and its comma if it is nested, and its line if that leaves nothing there.
func cut(text []byte, s span, nested bool) []byte {
	spaces := func(at int) int { return len(text) - len(bytes.TrimLeft(text[at:], " \t")) }
	header, before := text[s.from] == '[' && !nested, bytes.TrimRight(text[:s.from], " \t")
	indent, first := indentAt(text, s.from)
	b := builder{text: text, at: s.to}
	between, _, _ := bytes.Cut(text[s.to:b.next()], []byte("#"))
	switch comma := bytes.IndexByte(between, ','); {
	case nested && comma >= 0:
		s.to = spaces(s.to + comma + 1)
	case nested && bytes.HasSuffix(before, []byte(",")):
		s.from = len(before) - 1
	default:
		s.to = spaces(s.to)
	}
	if first && lineEnd(text, s.to) == s.to {
		s.from, s.to = s.from-len(indent), s.to+bytes.IndexByte(text[s.to:], '\n')+1
		for _, blank := range []string{"\n\n", "\n\r\n"} { // that set a section apart
			if header && bytes.HasSuffix(text[:s.from], []byte(blank)) {
				s.from -= len(blank) - 1
			}
		}
	}
	return slices.Concat(text[:s.from], text[s.to:])
}
