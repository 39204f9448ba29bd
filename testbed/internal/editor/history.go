package editor

import (
	"bytes"
	"slices"
)

// A history holds the ways back to earlier texts, and on to those that were undone. The latest of each is last.
type history struct{ done, undone []patch }

func (h *history) record(before, after []byte) {
	h.done, h.undone = append(h.done, newPatch(after, before)), nil
}

// A patch turns one text into another. It holds only what lies between their common start and their common end.
type patch struct {
	start, end int
	middle     []byte
}

func newPatch(from, to []byte) (p patch) {
	shorter := min(len(from), len(to))
	for p.start < shorter && from[p.start] == to[p.start] {
		p.start++
	}
	for p.start+p.end < shorter && from[len(from)-1-p.end] == to[len(to)-1-p.end] {
		p.end++
	}
	p.middle = bytes.Clone(to[p.start : len(to)-p.end])
	return p
}

func (p patch) apply(text []byte) []byte {
	return slices.Concat(text[:p.start], p.middle, text[len(text)-p.end:])
}
