package cull

import (
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/octree"
)

// An Index is a spatial index of instances. A culler keeps two: one for the still
// instances and one for the moving. Ids are small, and are reused once removed.
//
// Any number of goroutines call CullConvex at once. The other methods are called by one
// goroutine, while no query runs. A panic in any of them fails the frame with an error.
type Index interface {
	Insert(id uint32, box geom.Box)
	Move(id uint32, box geom.Box)
	Remove(id uint32)
	// Refit follows each batch of changes.
	Refit()
	// CullConvex visits, once each and in any order, the ids whose box is not
	// [geom.Box.Outside] the planes, until visit returns false.
	CullConvex(planes []geom.Plane, visit func(id uint32) bool)
}

// NewOctree returns the default index.
func NewOctree() Index { return &treeIndex{} }

type treeIndex struct {
	octree.Tree[uint32]
	handles []octree.Handle // by id
}

func (t *treeIndex) Insert(id uint32, box geom.Box) {
	t.handles = extend(t.handles, int(id)+1)
	t.handles[id] = t.Tree.Insert(box, id)
}

func (t *treeIndex) Move(id uint32, box geom.Box) { t.Tree.Move(t.handles[id], box) }
func (t *treeIndex) Remove(id uint32)             { t.Tree.Remove(t.handles[id]) }

// NewBruteForce returns an index that tests every box in every query.
func NewBruteForce() Index { return &listIndex{} }

type listIndex struct {
	boxes  []geom.Box
	ids    []uint32
	places []uint32 // by id
}

func (l *listIndex) Insert(id uint32, box geom.Box) {
	l.places = extend(l.places, int(id)+1)
	l.places[id], l.boxes, l.ids = uint32(len(l.ids)), append(l.boxes, box), append(l.ids, id)
}

func (l *listIndex) Move(id uint32, box geom.Box) { l.boxes[l.places[id]] = box }

func (l *listIndex) Remove(id uint32) {
	gap, last := l.places[id], len(l.ids)-1
	l.boxes[gap], l.ids[gap], l.places[l.ids[last]] = l.boxes[last], l.ids[last], gap
	l.boxes, l.ids = l.boxes[:last], l.ids[:last]
}

func (l *listIndex) Refit() {}

func (l *listIndex) CullConvex(planes []geom.Plane, visit func(uint32) bool) {
	for i := range l.boxes {
		if !l.boxes[i].Outside(planes) && !visit(l.ids[i]) {
			return
		}
	}
}

// Checked wraps an index so that each query is compared with brute force. A frame fails,
// naming the box, if the index misses one, reports one twice or reports one that it does
// not hold. Reporting a box that is outside is only wasteful, and passes.
func Checked(index Index) Index { return &checkedIndex{index: index} }

type checkedIndex struct {
	index Index
	truth listIndex
}

func (c *checkedIndex) Insert(id uint32, box geom.Box) {
	c.index.Insert(id, box)
	c.truth.Insert(id, box)
}
func (c *checkedIndex) Move(id uint32, box geom.Box) { c.index.Move(id, box); c.truth.Move(id, box) }
func (c *checkedIndex) Remove(id uint32)             { c.index.Remove(id); c.truth.Remove(id) }
func (c *checkedIndex) Refit()                       { c.index.Refit() }

func (c *checkedIndex) CullConvex(planes []geom.Plane, visit func(uint32) bool) {
	t := &c.truth
	reported := make([]bool, len(t.ids))
	c.index.CullConvex(planes, func(id uint32) bool {
		if int(id) >= len(t.places) || int(t.places[id]) >= len(t.ids) || t.ids[t.places[id]] != id {
			panic(mismatch(fmt.Sprintf("the index reported id %d, which it should not hold", id)))
		}
		if reported[t.places[id]] {
			panic(mismatch(fmt.Sprintf("the index reported id %d twice", id)))
		}
		reported[t.places[id]] = true
		return true
	})
	t.CullConvex(planes, func(id uint32) bool {
		if place := t.places[id]; !reported[place] {
			panic(mismatch(fmt.Sprintf("the index missed id %d, with box %v, in planes %v", id, t.boxes[place], planes)))
		}
		return visit(id)
	})
}

// A mismatch is what a checked index panics with. It needs no stack trace.
type mismatch string

func (m mismatch) Error() string { return string(m) }

// extend lengthens a slice to at least n with zeros.
func extend[E any](s []E, n int) []E {
	if n <= len(s) {
		return s
	}
	return append(s, make([]E, n-len(s))...)
}
