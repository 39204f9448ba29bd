package cull

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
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

// walk visits the nodes of an index that can show them.
func walk(index Index, visit func(bounds geom.Box, depth int)) {
	if walker, ok := index.(interface{ Walk(func(geom.Box, int)) }); ok {
		walker.Walk(visit)
	}
}

// NewOctree returns the default index.
func NewOctree() Index { return newTreeIndex(false) }

type treeIndex struct {
	octree.Tree[uint32]
	handles []octree.Handle // by id
}

func newTreeIndex(portable bool) Index {
	return &treeIndex{Tree: octree.Tree[uint32]{Portable: portable}}
}

func (t *treeIndex) Insert(id uint32, box geom.Box) {
	t.handles = cpu.Extend(t.handles, int(id)+1)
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
	l.places = cpu.Extend(l.places, int(id)+1)
	l.places[id] = uint32(len(l.ids))
	l.boxes = append(l.boxes, box)
	l.ids = append(l.ids, id)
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
