// Package world is the running state of a scene. Package scene is its public face, and the culler and the renderers
// read its tables directly.
package world

import (
	"sync/atomic"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/model"
)

// A World is the state of a scene: flat tables, and what it takes to advance and to edit them. The methods that it
// shares with scene.Scene are documented there.
type World struct {
	// Solo, if it is not 0, is the number plus 1 of the only light that shines.
	Solo int

	Table
	meshTable
	Characters  int // one more than the highest character number
	PaletteSize int // the matrices of all characters together

	// Changing lists the rows whose vertices a program sets.
	Changing []uint32

	rows []row
	free []uint32

	meshNumbers map[*model.Mesh]uint32
	meshUses    []meshUse
	freeMeshes  []uint32
	overrides   map[materialOverride]*model.Mesh

	shaders  shaders
	identity uint64 // in its handles
	sizes    LightSizes
	time     float64
	scratch  rig.Scratch
	probe    rig.Blend // for reading a joint
	rays     *rays     // made when first needed

	actors      map[uint64]*actor // by serial number
	active      activeSet
	links       map[model.Handle]*link // by what is attached
	characters  []*rigInstance         // nil where a number is free
	freeNumbers []uint32

	serial        uint64
	lightSources  []*source[model.Light]
	cameraSources []*source[model.Camera]
	lights        []model.Light
	cameras       []model.Camera
}

const (
	// ChunkSize is the number of instances that share an entry of Table.ChunkStamps.
	ChunkSize = 256
)

// A Table holds every instance by number. A follower keeps the Version that it last
// saw, and looks only at the chunks and instances with a later stamp.
type Table struct {
	Version     uint64
	Transforms  []geom.Affine // to world space; for a character's part, from its model space
	Bounds      []geom.Box    // empty for a hidden instance or a free number
	Keys        []Key
	Posings     []Posing
	Stamps      []uint64
	ChunkStamps []uint64
	Tints       Tints
}

// A Posing says where the matrices of a character's part are.
type Posing struct {
	Character uint32
	Offset    uint32  // in the character's palette
	Stretch   float32 // the most by which its matrices enlarge the part
}

// Touch marks an instance as changed in the next version. Goroutines may touch different instances at once.
func (t *Table) Touch(id uint32) {
	next := t.Version + 1
	t.Stamps[id] = next
	if chunk := &t.ChunkStamps[id/ChunkSize]; atomic.LoadUint64(chunk) != next {
		atomic.StoreUint64(chunk, next)
	}
}
