package rt

import (
	"math/bits"
	"unsafe"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A Traversal follows one ray at a time through a [Wide], nearer things first. It belongs to one goroutine.
type Traversal struct {
	state
	// Portable keeps it to plain Go.
	Portable bool
}

// state is what the kernels work on. tools/layout has its offsets.
type state struct {
	origin, direction, inverse [3]float32
	// A ray meets the plane at X at the distance X × inverse - offset. These offsets are from either side of the
	// origin, as far as it may have been rounded.
	enter, leave [3]float32
	faces        [3]uint32 // where in a node the bounds are that the ray enters by, in bytes
	near, far    float32
	// remote is the sum of the origin's coordinates, and speed that of the direction's, all as magnitudes.
	remote, speed float32

	found link   // the last that the kernel stopped at
	mask  uint32 // a bit for each of a leaf's triangles that is still to be yielded

	nodes  *wideNode
	leaves *leaf
	top    int
	_      row // the kernel's room for the times of entry
	// An entry has the distance at which the ray enters, and then the link. So entries compare as distances do.
	stack [MaxDepth * (width - 1)]uint64
}

// Start begins on the points origin + t × direction, for t from near to far. A negative near counts as 0.
func (w *Traversal) Start(tree *Wide, origin, direction spatial.Vec, near, far float64) {
	w.origin, w.direction = spatial.Narrow(origin), spatial.Narrow(direction)
	w.near, w.mask, w.top, w.stack[0] = float32(cpu.Max(0, near)*(1-slack)), 0, 1, uint64(tree.root)
	w.nodes, w.leaves = unsafe.SliceData(tree.nodes), unsafe.SliceData(tree.leaves)
	w.Shorten(far)
}

// Shorten moves the end of the ray.
func (w *Traversal) Shorten(far float64) { w.far = float32(cpu.Min(far*(1+slack), 1e30)) }

// Next returns the id of the next item, or the name of the next triangle, that the ray may hit.
func (w *Traversal) Next() (name uint64, ok bool) {
	if w.mask == 0 {
		switch {
		case w.top == 0:
			return 0, false
		case cpu.HasSIMD() && !w.Portable:
			walkVector(&w.state)
		default:
			w.walk()
		}
		if w.found&3 != toLeaf {
			return uint64(w.found >> 2), w.found&3 == toItem
		}
	}
	name = w.leaf().names[bits.TrailingZeros32(w.mask)%width]
	w.mask &= w.mask - 1
	return name, true
}

func (s *state) leaf() *leaf {
	return (*leaf)(unsafe.Add(unsafe.Pointer(s.leaves), uintptr(s.found>>2)*unsafe.Sizeof(leaf{})))
}
