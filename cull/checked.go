package cull

import (
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
)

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

func (c *checkedIndex) Walk(visit func(bounds geom.Box, depth int)) { walk(c.index, visit) }

func (c *checkedIndex) CullConvex(planes []geom.Plane, visit func(uint32) bool) {
	t := &c.truth
	reported := make([]bool, len(t.ids))
	c.index.CullConvex(planes, func(id uint32) bool {
		if int(id) >= len(t.places) || int(t.places[id]) >= len(t.ids) || t.ids[t.places[id]] != id {
			panic(jobs.Fault(fmt.Sprintf("the index reported id %d, which it should not hold", id)))
		}
		if reported[t.places[id]] {
			panic(jobs.Fault(fmt.Sprintf("the index reported id %d twice", id)))
		}
		reported[t.places[id]] = true
		return true
	})
	t.CullConvex(planes, func(id uint32) bool {
		if place := t.places[id]; !reported[place] {
			panic(jobs.Fault(fmt.Sprintf("the index missed id %d, with box %v, in planes %v",
				id, t.boxes[place], planes)))
		}
		return visit(id)
	})
}
