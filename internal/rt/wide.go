package rt

import (
	"math"
	"runtime"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
)

// width is the children of a node and the triangles of a leaf: the floats in a vector register.
const width = 8

// A Wide is a tree for a [Traversal], with eight children to a node (Wald, Benthin and Boulos, 2008). It never changes.
//
// It is in float32, so it cannot say just what a ray hits. It finds what the ray may hit, allowing for all its
// own rounding, and leaves the exact test to the caller.
type Wide struct {
	nodes  []wideNode
	leaves []leaf
	root   link
}

// A link leads to a node, a leaf or an item. Its two low bits say which, and the rest are the number.
type link uint32

const toNode, toLeaf, toItem, nowhere link = 0, 1, 2, 3

type row = [width]float32

type wideNode struct {
	bounds   [6]row // the least X, Y and Z of each child, and then the greatest
	children [width]link
}

// A leaf has each triangle as a corner and its two edges from that.
type leaf struct {
	corner, first, second [3]row
	size                  row // at least that of each edge, or -1 in a place that is not used
	names                 [width]uint64
}

// slack is the relative error that is allowed for. It is 16 roundings of a float32.
const slack = 1.0 / (1 << 20)

// A Triangle is what a leaf is made from.
type Triangle struct {
	Corners [3][3]float64
	Name    uint64
}

// NewWide builds a tree on all cores, and reorders the items. With no triangle function, a walk yields the ids of
// the items whose boxes it may hit. With one, it yields the names of the triangles that it may hit. That function
// must be safe to call from several goroutines. Bounds may have been rounded to nearest. With no items, there is no
// tree.
func NewWide(items []Item, triangle func(id uint32) Triangle) *Wide {
	return rebuildWide(nil, items, triangle)
}

// rebuildWide is NewWide in the memory of a tree that is no longer used, unless that is nil.
func rebuildWide(old *Wide, items []Item, triangle func(id uint32) Triangle) *Wide {
	if len(items) == 0 {
		return nil
	}
	b := wideBuilder{triangle: triangle}
	if old == nil {
		old = &Wide{}
		b.reserve(len(items))
	} else {
		b.nodes, b.leaves = old.nodes[:0], old.leaves[:0]
	}
	b.root = b.build(part{items, enclose(items), 0})
	*old = b.Wide
	return old
}

type wideBuilder struct {
	Wide
	triangle func(id uint32) Triangle
}

// A part is some items that will be one child.
type part struct {
	items  []Item
	bounds extent
	depth  int
}

func (b *wideBuilder) leafSize() int {
	if b.triangle == nil {
		return 1
	}
	return width
}

// reserve makes room for about what so many items will need.
func (b *wideBuilder) reserve(items int) {
	leaves := items/b.leafSize()*5/4 + 1
	b.nodes = make([]wideNode, 0, leaves/4)
	if b.triangle != nil {
		b.leaves = make([]leaf, 0, leaves)
	}
}

func (b *wideBuilder) halve(p part) (first, second part) {
	// A cut is judged by a sample of the items. Those near the root matter most, and are few.
	stride := len(p.items)/min(32+len(p.items)/16, 1024) | 1
	middles, best := centers(p.items, stride), split{cost: math.Inf(1)}
	size := middles.Size()
	for axis := range 3 {
		if 3*size[axis] < max(size[0], size[1], size[2]) {
			continue // a cut across so short a side seldom wins
		}
		if c := bestSplit(p.items, stride, &middles, axis, b.leafSize()); c.cost < best.cost {
			best = c
		}
	}
	middle := best.apply(p.items, p.depth)
	return part{p.items[:middle], enclose(p.items[:middle]), p.depth + 1},
		part{p.items[middle:], enclose(p.items[middle:]), p.depth + 1}
}

// divide halves the largest part until there are eight, or all are leaves.
func (b *wideBuilder) divide(p part) (parts [width]part, count int) {
	for parts[0], count = p, 1; count < width; count++ {
		largest := -1
		for i := range parts[:count] {
			if len(parts[i].items) > b.leafSize() && (largest < 0 ||
				parts[i].bounds.area() > parts[largest].bounds.area()) {
				largest = i
			}
		}
		if largest < 0 {
			break
		}
		parts[largest], parts[count] = b.halve(parts[largest])
	}
	return parts, count
}

func (b *wideBuilder) build(p part) link {
	const shared = 1 << 15 // items from which a node's children are built at once
	if len(p.items) <= b.leafSize() {
		return b.addLeaf(p.items)
	}
	// A build may keep every core busy while frames are being drawn. Unless it yields, a frame can wait 20 ms for one.
	if len(p.items) >= 1<<10 {
		runtime.Gosched()
	}
	parts, count := b.divide(p)
	var n wideNode
	for i := range width {
		box, margin := emptyExtent().box(), float32(0)
		n.children[i] = nowhere
		if i < count {
			box = parts[i].bounds.box()
			size := box.Size()
			margin = slack * max(size[0], size[1], size[2]) // for a ray that runs along a face at 0
		}
		for axis := range 3 {
			lo, hi := box.Min[axis], box.Max[axis]
			n.bounds[axis][i], n.bounds[3+axis][i] = lo-cpu.Abs(lo)*slack-margin, hi+cpu.Abs(hi)*slack+margin
		}
	}
	self := len(b.nodes)
	b.nodes = append(b.nodes, n)
	if len(p.items) >= shared {
		n.children = b.buildAtOnce(parts, count)
	} else {
		for i := range count {
			n.children[i] = b.build(parts[i])
		}
	}
	b.nodes[self].children = n.children
	return link(self)<<2 | toNode
}

// buildAtOnce builds a tree for each part, on all cores, and then takes those trees in.
func (b *wideBuilder) buildAtOnce(parts [width]part, count int) (children [width]link) {
	var trees [width]wideBuilder
	jobs.Each(count, func(i int) {
		t := &trees[i]
		t.triangle = b.triangle
		t.reserve(len(parts[i].items))
		t.root = t.build(parts[i])
	})
	for i := range trees {
		t, shift := &trees[i], [4]link{toNode: link(len(b.nodes)) << 2, toLeaf: link(len(b.leaves)) << 2}
		for k := range t.nodes {
			for c, child := range t.nodes[k].children {
				t.nodes[k].children[c] += shift[child&3]
			}
		}
		b.nodes, b.leaves = append(b.nodes, t.nodes...), append(b.leaves, t.leaves...)
		children[i] = nowhere
		if i < count {
			children[i] = t.root + shift[t.root&3]
		}
	}
	return children
}

func (b *wideBuilder) addLeaf(items []Item) link {
	if b.triangle == nil {
		return link(items[0].ID)<<2 | toItem
	}
	b.leaves = append(b.leaves, leaf{size: row{-1, -1, -1, -1, -1, -1, -1, -1}})
	l := &b.leaves[len(b.leaves)-1]
	for i := range items {
		t := b.triangle(items[i].ID)
		l.names[i], l.size[i] = t.Name, 0
		for axis, from := range t.Corners[0] {
			first, second := float32(t.Corners[1][axis]-from), float32(t.Corners[2][axis]-from)
			l.corner[axis][i], l.first[axis][i], l.second[axis][i] = float32(from), first, second
			l.size[i] += max(cpu.Abs(first), cpu.Abs(second))
		}
	}
	return link(len(b.leaves)-1)<<2 | toLeaf
}
