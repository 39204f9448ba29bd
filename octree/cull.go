package octree

import (
	"math/bits"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// maskedPlanes is how many planes a mask can follow down the tree. Any further
// planes are tested in the leaves.
const maskedPlanes = 32

// CullConvex calls visit for each item whose box is not wholly outside one of the
// planes, as [geom.Box.Outside] decides, in no particular order. It stops if visit
// returns false. There may be any number of planes. visit must not change the tree.
func (t *Tree[T]) CullConvex(planes []geom.Plane, visit func(item T) bool) {
	for _, root := range t.roots() {
		if len(planes) == 0 && !t.visitAll(root, visit) || len(planes) > 0 &&
			!t.cullNode(&t.nodes[root], planes, firstPlanes(planes), !t.Portable && cpu.HasSIMD(), visit) {
			return
		}
	}
}

func firstPlanes(planes []geom.Plane) uint32 { return 1<<min(len(planes), maskedPlanes) - 1 }

// cullNode visits the hits under a node that is inside every plane not in active.
func (t *Tree[T]) cullNode(n *node, planes []geom.Plane, active uint32, vector bool, visit func(T) bool) bool {
	var crossing [width]uint32
	var outside uint8
	if vector {
		outside = classifyVector(&n.bounds, &planes[0], active, &crossing)
	} else {
		outside = classify(&n.bounds, planes, active, &crossing)
	}
	for left := n.used &^ outside; left != 0; left &= left - 1 {
		i := bits.TrailingZeros8(left) % width
		var more bool
		switch child := n.children[i]; {
		case crossing[i] == 0 && len(planes) <= maskedPlanes:
			more = t.visitAll(child, visit)
		case child.isLeaf():
			more = t.leaves[child.leaf()].cull(planes, crossing[i], vector, visit)
		default:
			more = t.cullNode(&t.nodes[child], planes, crossing[i], vector, visit)
		}
		if !more {
			return false
		}
	}
	return true
}

func (l *leaf[T]) cull(planes []geom.Plane, active uint32, vector bool, visit func(T) bool) bool {
	hits := uint64(1)<<l.count - 1
	for {
		if vector {
			hits &^= rejectVector(&l.blocks, int(l.count), &planes[0], active)
		} else {
			hits &^= reject(&l.blocks, int(l.count), planes, active)
		}
		if len(planes) <= maskedPlanes {
			break
		}
		planes = planes[maskedPlanes:]
		active = firstPlanes(planes)
	}
	for ; hits != 0; hits &= hits - 1 {
		if !visit(l.items[bits.TrailingZeros64(hits)%leafSize]) {
			return false
		}
	}
	return true
}

func (t *Tree[T]) visitAll(at ref, visit func(T) bool) bool {
	if at.isLeaf() {
		l := &t.leaves[at.leaf()]
		for _, item := range l.items[:l.count] {
			if !visit(item) {
				return false
			}
		}
		return true
	}
	n := &t.nodes[at]
	for used := n.used; used != 0; used &= used - 1 {
		if !t.visitAll(n.children[bits.TrailingZeros8(used)%width], visit) {
			return false
		}
	}
	return true
}
