package pathtracer

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// A lightTree picks one of many lamps for a point, in a time that grows with the logarithm of their number. It is a BVH
// in which near nodes are opened, and a far one stands for all its lamps (Conty Estevez and Kulla, 2018).
type lightTree struct {
	suns  []int
	nodes []lightNode // the root first
}

type lightNode struct {
	center, halfSize vec
	power            float64
	reach            float64 // the greatest of its lamps' ranges
	lamps            []int   // if it is a leaf
	children         [2]int
}

func newLightTree(lights []light) (t lightTree) {
	var lamps []int
	for i := range lights {
		if lights[i].Kind == scene.Sun {
			t.suns = append(t.suns, i)
		} else if lights[i].brightest > 0 {
			lamps = append(lamps, i)
		}
	}
	if len(lamps) > 0 {
		t.build(lights, lamps)
	}
	return t
}

func (t *lightTree) build(lights []light, lamps []int) (node int) {
	const leafSize = 12
	var n lightNode
	box := geom.EmptyBox()
	for _, i := range lamps {
		l := &lights[i]
		corner := grey(1e-6 * l.center.Length()) // for rounding to float32
		if l.Kind == scene.Rect {
			corner = corner.Add(grey(l.x.Length() + l.y.Length()))
		}
		box.AddPoint(spatial.Narrow(l.center.Sub(corner)))
		box.AddPoint(spatial.Narrow(l.center.Add(corner)))
		n.power, n.reach = n.power+l.brightest, max(n.reach, cmp.Or(float64(l.Range), math.Inf(1)))
	}
	n.center, n.halfSize = spatial.Wide(box.Center()), spatial.Wide(box.Size()).Scale(0.5)
	node, t.nodes = len(t.nodes), append(t.nodes, lightNode{})
	if half := len(lamps) / 2; len(lamps) <= leafSize {
		n.lamps = lamps
	} else {
		axis := longestAxis(n.halfSize)
		spatial.Select(lamps, half, func(i *int) float32 { return spatial.Narrow(lights[*i].center)[axis] })
		n.children = [2]int{t.build(lights, lamps[:half]), t.build(lights, lamps[half:])}
	}
	t.nodes[node] = n
	return node
}

// A reservoir keeps one of the things that it is offered, in proportion to their weights.
type reservoir struct {
	u             float64 // a random number, of which what is left is used again
	total, weight float64
	chosen        int
	isNode        bool
}

func (r *reservoir) offer(thing int, isNode bool, weight float64) {
	if !(weight > 0) {
		return
	}
	r.total += weight
	if chance := weight / r.total; r.u < chance || chance == 1 {
		r.chosen, r.isNode, r.weight, r.u = thing, isNode, weight, r.u/chance
	} else {
		r.u = (r.u - chance) / (1 - chance)
	}
}

// sample returns a lamp and the probability of that choice, which is 0 if it finds none that lights the point.
// importance estimates the irradiance from a lamp.
func (t *lightTree) sample(at, normal vec, u float64, importance func(lamp int) float64) (lamp int, chance float64) {
	r := reservoir{u: u, isNode: true}
	for chance = 1; r.isNode; chance *= r.weight / r.total {
		if r.total = 0; t.nodes != nil {
			t.open(&t.nodes[r.chosen], at, normal, &r, importance)
		}
		if r.total == 0 {
			return 0, 0
		}
	}
	return r.chosen, chance
}

// open offers a node's lamps, each by itself or as part of a far node.
func (t *lightTree) open(n *lightNode, at, normal vec, r *reservoir, importance func(lamp int) float64) {
	const far = 2 // times a node's radius
	for _, i := range n.lamps {
		r.offer(i, false, importance(i))
	}
	for i := 0; i < 2 && n.lamps == nil; i++ {
		child := &t.nodes[n.children[i]]
		offset, radius := child.center.Sub(at), child.halfSize.Length()
		distance, gap := offset.Length(), magnitudes(offset).Sub(child.halfSize)
		height := normal.Dot(offset) + magnitudes(normal).Dot(child.halfSize) // of its top, over the horizon
		switch {
		case height <= 0, xyz(max(gap.X, 0), max(gap.Y, 0), max(gap.Z, 0)).Length() > child.reach:
		case distance > far*radius && distance+radius < child.reach:
			r.offer(n.children[i], true, child.power*min(height/distance, 1)/(distance*distance))
		default:
			t.open(child, at, normal, r, importance)
		}
	}
}
