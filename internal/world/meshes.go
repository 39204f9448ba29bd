package world

import (
	"iter"

	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/model"
)

// A meshTable is what followers need to know of a scene's meshes, by number.
type meshTable struct {
	Meshes []*model.Mesh // nil where a number is free
	LODs   []*lod.Mesh   // nil for a mesh that is not prepared
	// Choices is how many of them have levels or pieces to choose from.
	Choices int

	changes []uint32 // the latest numbers that were given out or freed
	dropped uint64   // how many came before those
}

// Renumber notes that a number was given to a mesh with some detail, or was freed.
func (m *meshTable) Renumber(number uint32, d *lod.Mesh) {
	if int(number) == len(m.LODs) {
		m.LODs = append(m.LODs, nil)
	}
	if m.LODs[number].HasChoices() {
		m.Choices--
	}
	m.LODs[number] = d
	if d.HasChoices() {
		m.Choices++
	}
	// A follower that is farther behind than this loses nothing by looking at every number.
	if keep := len(m.LODs) + 16; len(m.changes) > 2*keep {
		m.dropped += uint64(len(m.changes) - keep)
		m.changes = m.changes[:copy(m.changes, m.changes[len(m.changes)-keep:])]
	}
	m.changes = append(m.changes, number)
}

// A MeshFollower keeps up with the meshes of one world at a time, at a cost that follows what has changed.
type MeshFollower struct {
	meshes *meshTable
	seen   uint64
	count  int // of the numbers that it has seen
}

// Forget makes the next CatchUp start afresh.
func (f *MeshFollower) Forget() { f.meshes = nil }

// Changes is the numbers that may have come to mean something else.
type Changes struct {
	// Afresh says that the world is another, or that too much has happened. Then every number is listed, in this
	// world or the last, though some may have the mesh that they had.
	Afresh  bool
	numbers []uint32
	count   int
}

// CatchUp returns what has changed since the last call.
func (f *MeshFollower) CatchUp(w *World) Changes {
	m := &w.meshTable
	c := Changes{Afresh: f.meshes != m || f.seen < m.dropped, count: max(f.count, len(m.LODs))}
	if !c.Afresh {
		c.numbers = m.changes[f.seen-m.dropped:]
	}
	*f = MeshFollower{m, m.dropped + uint64(len(m.changes)), len(m.LODs)}
	return c
}

// Everything returns changes that list every number.
func (c Changes) Everything() Changes { return Changes{Afresh: true, count: c.count} }

// Any reports whether there is a change.
func (c Changes) Any() bool { return c.Afresh || len(c.numbers) > 0 }

// Numbers yields each number, perhaps more than once.
func (c Changes) Numbers() iter.Seq[int] {
	return func(yield func(int) bool) {
		count := len(c.numbers)
		if c.Afresh {
			count = c.count
		}
		for i := range count {
			number := i
			if !c.Afresh {
				number = int(c.numbers[i])
			}
			if !yield(number) {
				return
			}
		}
	}
}
