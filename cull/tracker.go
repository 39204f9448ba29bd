package cull

import (
	"context"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/world"
)

const (
	// settleFrames is how long an instance must keep still before it counts as still again.
	settleFrames = 128
	// settlePeriod is how often each instance is checked for that.
	settlePeriod = 32
	// leadFrames is how far ahead a moving instance's box in the index is padded, at its
	// recent speed. Most frames then leave the index alone, and that part cannot be shared.
	leadFrames = 32
	// maxChanged is the number of boxes past which one box round them all stands in.
	maxChanged = 256
	// ownRefilings is how many changes a worker can note in memory of its own.
	ownRefilings = 4096
)

// A layer is the index that holds an instance.
type layer uint8

const (
	absent layer = iota
	stillLayer
	movingLayer
)

// A tracker keeps the two indices in step with a table. Workers scan the chunks of the table that
// changed, and note the few changes that reach an index. The caller then makes those.
type tracker struct {
	table         *world.Table
	still, moving Index
	seen          uint64 // the table's version
	frame         uint32

	entries   []entry // by id
	chunks    []chunk
	dirty     []int32 // the chunks to scan
	scanning  jobs.Task
	refilings jobs.Arena[refiling]

	changed []geom.Box
	bounds  geom.Box
}

type entry struct {
	box     geom.Box // as the index has it
	filed   uint32   // the frame in which it got that box
	touched uint32   // the frame in which the instance last changed
	layer   layer
	odd     bool // the instance had world.Odd
}

// A chunk is what the last scan found of some entries. It fills a cache line.
type chunk struct {
	bounds    geom.Box
	refilings []refiling
	movers    bool
	_         [15]byte
}

// A refiling is one change to the indices. It holds all that is needed to make it, so that the
// caller reads one list and not the lines of the table that another core has just written.
type refiling struct {
	id       uint32
	from, to layer
	old, box geom.Box
}

func newTracker(t *world.Table, newIndex func() Index) *tracker {
	k := &tracker{table: t, still: newIndex(), moving: newIndex(), changed: make([]geom.Box, 0, maxChanged)}
	k.scanning.Run = k.scan
	return k
}

// behind reports whether an instance has changed since follow.
func (k *tracker) behind() bool {
	return slices.ContainsFunc(k.table.ChunkStamps, func(stamp uint64) bool { return stamp > k.seen })
}

// follow brings the indices up to date with the table.
func (k *tracker) follow(ctx context.Context, pool *jobs.Pool) error {
	k.frame++
	k.changed = k.changed[:0]
	return k.catchUp(ctx, pool, true)
}

// catchUp is follow within a frame. If settling, it also looks for instances that have stopped.
func (k *tracker) catchUp(ctx context.Context, pool *jobs.Pool, settling bool) error {
	k.entries = cpu.Extend(k.entries, len(k.table.Bounds))
	k.chunks = cpu.Extend(k.chunks, len(k.table.ChunkStamps))
	k.dirty = slices.Grow(k.dirty[:0], len(k.chunks))
	// A large scene is looked through a part at a time, so that no frame has to settle all of it.
	part := max(len(k.chunks)/settlePeriod+1, 16)
	first := int(k.frame%settlePeriod) * part
	for i, stamp := range k.table.ChunkStamps {
		if stamp > k.seen || settling && i >= first && i < first+part && k.chunks[i].movers {
			k.dirty = append(k.dirty, int32(i))
		}
	}
	if k.frame == 2 {
		k.refilings = jobs.Arena[refiling]{} // filing the whole scene says nothing of the frames to come
	}
	k.refilings.Reset(pool.Size(), ownRefilings)
	if err := pool.Run(ctx, &k.scanning, len(k.dirty)); err != nil {
		return err
	}
	k.apply()
	return nil
}

// scan looks through one chunk, on any goroutine.
func (k *tracker) scan(job int, w *jobs.Worker) {
	index := int(k.dirty[job])
	first := index * world.ChunkSize
	entries := k.entries[first:min(first+world.ChunkSize, len(k.entries))]
	boxes := k.table.Bounds[first:][:len(entries)]
	stamps := k.table.Stamps[first:][:len(entries)]
	c, count := chunk{bounds: geom.EmptyBox()}, 0
	var pending [world.ChunkSize]uint8
	for i := range entries {
		e, box := &entries[i], &boxes[i]
		c.bounds.Add(box)
		var refile bool
		moves := e.layer == movingLayer
		if stamps[i] > k.seen {
			e.touched = k.frame
			refile = e.layer != movingLayer || !e.box.Contains(box) || box.Min[0] > box.Max[0]
		} else {
			moves = moves && k.table.Keys[first+i]&world.Asleep == 0
			refile = moves && k.frame-e.touched >= settleFrames
		}
		c.movers = c.movers || refile || moves
		if refile {
			pending[count] = uint8(i)
			count++
		}
	}
	c.refilings = k.refilings.Take(w.Index, count)
	for n, i := range pending[:count] {
		c.refilings[n] = k.refile(uint32(first) + uint32(i))
	}
	k.chunks[index] = c
}

// refile updates an entry, and returns what must be done to the indices to match.
func (k *tracker) refile(id uint32) refiling {
	e := &k.entries[id]
	r := refiling{id: id, from: e.layer, to: movingLayer, old: e.box, box: k.table.Bounds[id]}
	settled, key := e.touched != k.frame, k.table.Keys[id]
	// One that takes the row of another has not moved there.
	isNew := e.layer == absent || e.odd != (key&world.Odd != 0)
	switch {
	case r.box.Empty():
		r.to = absent
	case settled, isNew && key&(world.Animated|world.Asleep) == 0:
		r.to = stillLayer
	case e.layer == movingLayer && !isNew:
		// The padding is at least an eighth of the box's width, for something that only turns or
		// sways, and at most a dozen widths, for something that has jumped.
		size := r.box.Size()
		speed := r.box.Center().Sub(e.box.Center()).Len() / float32(max(k.frame-e.filed, 1))
		r.box = r.box.Padded(min(max(leadFrames*speed, (size[0]+size[2])/16), 4*(size[0]+size[1]+size[2])))
	}
	e.layer, e.box, e.filed, e.odd = r.to, r.box, k.frame, key&world.Odd != 0
	return r
}

func (k *tracker) apply() {
	k.seen = k.table.Version
	for _, index := range k.dirty {
		cpu.Prefetch(k.chunks[index].refilings)
	}
	for _, index := range k.dirty {
		c := &k.chunks[index]
		for i := range c.refilings {
			k.make(&c.refilings[i])
		}
		if k.frame == 1 {
			c.refilings = nil
		}
	}
	if len(k.changed) > 0 {
		k.still.Refit()
	}
	if len(k.dirty) > 0 {
		k.moving.Refit()
	}
	k.bounds = geom.EmptyBox()
	for i := range k.chunks {
		k.bounds.Add(&k.chunks[i].bounds)
	}
}

func (k *tracker) make(r *refiling) {
	if r.from == movingLayer && r.to == movingLayer {
		k.moving.Move(r.id, r.box)
		return
	}
	switch r.from {
	case stillLayer:
		k.still.Remove(r.id)
		k.noteChange(&r.old)
	case movingLayer:
		k.moving.Remove(r.id)
	case absent:
	}
	switch r.to {
	case stillLayer:
		k.still.Insert(r.id, r.box)
		k.noteChange(&r.box)
	case movingLayer:
		k.moving.Insert(r.id, r.box)
	case absent:
	}
}

func (k *tracker) noteChange(box *geom.Box) {
	if len(k.changed) < maxChanged {
		k.changed = append(k.changed, *box)
	} else {
		k.changed[maxChanged-1].Add(box)
	}
}
