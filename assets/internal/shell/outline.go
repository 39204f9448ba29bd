package shell

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// An outline is an inverted hull: a one-sided copy of a figure, a little larger and inside out. The camera sees only
// its far side, as a line round the figure. A room of one-sided walls is inside out too. What tells them apart is that
// nearly every face of an outline looks straight at the front of another mesh, close by:
//
//	┌───────┐                ┌───────────────┐
//	│→╭───╮←│  an outline    │→             ←│  a room
//	│→╰───╯←│                │→   ╭─╮       ←│
//	└───────┘                └────┴─┴────────┘
const (
	outlineRays = 64
	// Where limbs meet, the hull lies within the figure, so some rays find nothing.
	leastCovered = 0.8
	// widestOutline is the longest ray, as a share of the hull's diagonal.
	widestOutline = 0.08
	// A ray must meet a face within 45° of head on.
	leastCosine = math.Sqrt2 / 2
)

// Outlines returns those of some instances that are outlines. The three functions give an instance's mesh, a box
// that holds it, and its surface as it is posed now.
func Outlines(
	ids []uint32, mesh func(uint32) *scene.Mesh, bounds func(uint32) geom.Box, surface func(uint32) scene.Instance,
) (outlines []uint32) {
	var byX []uint32 // sorted only if there is a hull to judge
	left := func(id uint32) float32 { return bounds(id).Min[0] }
	verdicts := map[*scene.Mesh]bool{} // the first of its instances stands for a crowd
	for _, id := range ids {
		verdict, judged := verdicts[mesh(id)]
		if !judged && invertedHull(mesh(id)) {
			if byX == nil {
				byX = slices.SortedFunc(slices.Values(ids), func(a, b uint32) int {
					return cmp.Compare(left(a),
						left(b))
				})
			}
			room := bounds(id)
			room = room.Padded(widest(&room) / 100)
			i, _ := slices.BinarySearchFunc(byX, room.Min[0],
				func(other uint32, least float32) int { return cmp.Compare(left(other), least) })
			var held []uint32
			filled := geom.EmptyBox()
			for ; i < len(byX) && left(byX[i]) <= room.Max[0]; i++ {
				if box := bounds(byX[i]); byX[i] != id && room.Contains(&box) {
					held = append(held, byX[i])
					filled.Add(&box)
				}
			}
			if filled = filled.Padded(2 * widestOutline * room.Size().Len()); filled.Contains(&room) {
				verdict = wraps(surface(id), held, surface)
			}
		}
		verdicts[mesh(id)] = verdict
		if verdict {
			outlines = append(outlines, id)
		}
	}
	return outlines
}

// A ray starts on a face of a hull, and goes along its normal.
type ray struct {
	origin, direction mgl64.Vec3
	hit               bool
}

// wraps reports whether a hull lies close over the fronts of some instances.
func wraps(hull scene.Instance, held []uint32, surface func(uint32) scene.Instance) bool {
	if hull.Mesh == nil {
		return false
	}
	rays, far := raysFrom(&hull), widestOutline*float64(hull.Bounds().Size().Len())
	hits := 0
	for _, id := range held {
		in := surface(id)
		if in.Mesh == nil {
			continue
		}
		for t := range triangles(in.Mesh, &in.Transform) {
			area := t.area()
			least := leastCosine * area.Len()
			for i := range rays {
				if r := &rays[i]; !r.hit && -area.Dot(r.direction) > least && r.meets(&t, area, far) {
					r.hit = true
					hits++
				}
			}
		}
	}
	return float64(hits) >= leastCovered*outlineRays
}

// raysFrom spreads rays evenly over the area of a hull.
func raysFrom(hull *scene.Instance) (rays []ray) {
	var total, passed float64
	for t := range triangles(hull.Mesh, &hull.Transform) {
		total += t.area().Len()
	}
	for t := range triangles(hull.Mesh, &hull.Transform) {
		area := t.area()
		passed += area.Len()
		for passed > (float64(len(rays))+0.5)/outlineRays*total {
			rays = append(rays, ray{origin: t[0].Add(t[1]).Add(t[2]).Mul(1.0 / 3), direction: area.Normalize()})
		}
	}
	return rays
}

// meets reports whether the ray passes through the front of a triangle within a distance.
func (r *ray) meets(t *triangle, area mgl64.Vec3, far float64) bool {
	distance := area.Dot(t[0].Sub(r.origin)) / area.Dot(r.direction)
	if !(distance >= 0 && distance <= far) {
		return false
	}
	p := r.origin.Add(r.direction.Mul(distance))
	for k := range t {
		if t[(k+1)%3].Sub(t[k]).Cross(p.Sub(t[k])).Dot(area) < 0 {
			return false
		}
	}
	return true
}
