// Package world is the flat state of a scene, as package scene writes it and the
// culler and the renderer read it.
package world

import (
	"math"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// Only is the argument of Scene.World. No other module can name it, so none can call that.
type Only struct{ _ struct{} }

// A World is a table of instances, and the means to advance it.
type World struct {
	Table
	Meshes

	Characters  int // one more than the highest character number
	PaletteSize int // the matrices of all characters together
	Stepper     Stepper
}

// A Stepper is what only a scene can do with its table: advance it in jobs, pose its characters, and name its parts.
type Stepper interface {
	// Begin starts the move to a time and returns the number of jobs. A lazy move may leave rows Asleep.
	Begin(t float64, lazily bool) (jobs int)
	// Step runs one job. Jobs may run at once, each with its own scratch.
	Step(job int, scratch *Scratch)
	// End finishes the move, even if some jobs were skipped, and raises the table's version.
	End()
	// After a lazy move, Want must be told of each volume before it is culled. Wake then returns the number of jobs
	// that bring those volumes up to date. If there are any, Step them and End again.
	Want(planes []geom.Plane)
	Wake() (jobs int)
	// Envelope returns a box that holds whatever could be left asleep, at any time.
	Envelope() geom.Box

	// PaletteSize returns the number of matrices that Pose writes for a character.
	PaletteSize(character uint32) int
	// Pose writes a character's palette for the current time. Calls may run at once.
	Pose(character uint32, dst []geom.Affine, scratch *Scratch)
	// Deform writes where an instance's vertices are before its transform, given its character's palette.
	Deform(id uint32, palette []geom.Affine, dst []mgl32.Vec3)

	// Node returns the node that an instance lies on, among those of its model, or -1 if it has no model.
	Node(id uint32) (node int, nodes []Node)
	// SetCasts says whether an instance casts a shadow, from the next advance on.
	SetCasts(id uint32, casts bool)
}

// A Node is the name and the parent of a node in a model. The parent of a root is -1.
type Node struct {
	Name   string
	Parent int
}

// Scratch is one goroutine's working memory, reused so that it stays in cache.
type Scratch struct {
	Pose, Fading anim.Pose
	Start        anim.Pose // of an additive clip
	Matrices     []geom.Affine
	Hidden       []bool    // which of a rig's nodes its clips are hiding
	_            [128]byte // keeps the next goroutine's off its cache lines
}

// NewScratches returns working memory for so many goroutines. If portable, the sampler keeps to plain Go.
func NewScratches(count int, portable bool) []Scratch {
	scratches := make([]Scratch, count)
	for i := range scratches {
		s := &scratches[i]
		s.Pose.Portable, s.Fading.Portable, s.Start.Portable = portable, portable, portable
	}
	return scratches
}

const (
	// ChunkSize is the number of instances that share an entry of Table.ChunkStamps.
	ChunkSize = 256
	// MaxInstances fills a texture of one chunk a row, at the height that OpenGL 4.1 guarantees.
	MaxInstances = ChunkSize * 16384
	// MapCount is the number of maps that a material can have.
	MapCount = 15
	// WeightsPerMatrix is how many morph weights fill the place of one matrix in a palette.
	// A part's weights lie just before its matrices.
	WeightsPerMatrix = len(geom.Affine{})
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

// Stretch returns at least the most by which a transform lengthens anything, and just that if it does not shear.
// It is Gershgorin's bound on the eigenvalues of the columns' dot products.
func Stretch(a *geom.Affine) float32 {
	xx, yy, zz := a[0]*a[0]+a[4]*a[4]+a[8]*a[8], a[1]*a[1]+a[5]*a[5]+a[9]*a[9], a[2]*a[2]+a[6]*a[6]+a[10]*a[10]
	xy, yz := cpu.Abs(a[0]*a[1]+a[4]*a[5]+a[8]*a[9]), cpu.Abs(a[1]*a[2]+a[5]*a[6]+a[9]*a[10])
	zx := cpu.Abs(a[2]*a[0] + a[6]*a[4] + a[10]*a[8])
	return float32(math.Sqrt(float64(max(xx+xy+zx, yy+xy+yz, zz+yz+zx))))
}
