package octree

import "github.com/shadowpass/shadowpass/geom"

const (
	width    = 8  // children in a node, and boxes in a block
	leafSize = 64 // boxes in a full leaf, so that its hits fit one word
	leafFill = 52 // boxes in a new leaf, which leaves room for some to move in
)

// A block is eight boxes, coordinate by coordinate: Min X, Y and Z, then Max.
// The vector kernels depend on this layout.
type block [6][width]float32

func (b *block) box(i int) (box geom.Box) {
	box.Min[0], box.Min[1], box.Min[2] = b[0][i], b[1][i], b[2][i]
	box.Max[0], box.Max[1], box.Max[2] = b[3][i], b[4][i], b[5][i]
	return box
}

func (b *block) setBox(i int, box *geom.Box) {
	b[0][i], b[1][i], b[2][i] = box.Min[0], box.Min[1], box.Min[2]
	b[3][i], b[4][i], b[5][i] = box.Max[0], box.Max[1], box.Max[2]
}

// A ref is the index of a node, or the complement of the index of a leaf.
type ref int32

func (r ref) isLeaf() bool { return r < 0 }
func (r ref) leaf() int32  { return int32(^r) }

// A place is a position among a node's children.
type place struct {
	parent ref // noParent for the root
	child  uint8
}

const noParent = -1

type node struct {
	bounds   block // of each child's contents
	children [width]ref
	used     uint8 // a bit for each child that exists

	// Cut k, from 1 to 7, parts child k from child k-1. Cut 4 is made first, then
	// 2 or 6, then an odd one. A cut that was not needed lies at infinity.
	axis [width]uint8
	cut  [width]float32

	place
	cell geom.Box // where the centres of its boxes lie
}

type leaf[T any] struct {
	place
	span   uint8 // how many of the parent's positions it may split into
	count  uint8
	loose  bool
	cell   geom.Box // where the centres of its boxes lie
	bounds geom.Box // a copy of the parent's, which spares most moves a cache miss

	blocks [leafSize / width]block
	items  [leafSize]T
	slots  [leafSize]uint32
}

func (l *leaf[T]) box(lane int) geom.Box          { return l.blocks[lane/width].box(lane % width) }
func (l *leaf[T]) setBox(lane int, box *geom.Box) { l.blocks[lane/width].setBox(lane%width, box) }

// owns reports whether the centre of a box is in the leaf's cell.
func (l *leaf[T]) owns(box *geom.Box) bool {
	x, y, z := box.Min[0]/2+box.Max[0]/2, box.Min[1]/2+box.Max[1]/2, box.Min[2]/2+box.Max[2]/2
	c := &l.cell
	return x >= c.Min[0] && x <= c.Max[0] && y >= c.Min[1] && y <= c.Max[1] && z >= c.Min[2] && z <= c.Max[2]
}

// retreats reports whether replacing the box in a lane leaves a side of the bounds that it touched.
func (l *leaf[T]) retreats(lane int, box *geom.Box) bool {
	b, i := &l.blocks[lane/width], lane%width
	for axis := range 3 {
		if lo := l.bounds.Min[axis]; b[axis][i] <= lo && box.Min[axis] > lo {
			return true
		}
		if hi := l.bounds.Max[axis]; b[3+axis][i] >= hi && box.Max[axis] < hi {
			return true
		}
	}
	return false
}
