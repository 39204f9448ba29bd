// Package shell finds the meshes that are the look of a light, and so must not block it.
//
// People model a sky as a dome round the scene, and a bulb as a ball round its lamp. Taken as casters, they leave
// everything dark. There is one rule for both. A mesh is a light's shell if
//
//   - it is closed, and lies between the light and everything else; and
//   - it glows, or has the size of a sky or of a bulb.
//
// A lampshade is not closed. A sealed room neither glows nor has such a size.
package shell

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	skyHeight = 30  // metres; the least
	bulbWidth = 0.5 // metres; the most
)

// A Part is a mesh in the scene.
type Part struct {
	Mesh      *scene.Mesh
	Transform *geom.Affine
	Bounds    *geom.Box
	// Node is the same for the meshes of one node, which come one after another.
	Node int
}

func (p *Part) glows() bool { return p.Mesh.Material.Unlit || p.Mesh.Material.Emissive != mgl32.Vec3{} }

func widest(b *geom.Box) float32 { return max(b.Size()[0], b.Size()[1], b.Size()[2]) }

func holds(b *geom.Box, p mgl32.Vec3) bool { return b.Contains(&geom.Box{Min: p, Max: p}) }

// A Finder looks through the parts that cast.
type Finder struct {
	Parts   []Part
	Cameras []scene.Camera
	Bounds  geom.Box // of the whole scene
}

func (f *Finder) holdsCamera(b *geom.Box) bool {
	return slices.ContainsFunc(f.Cameras, func(c scene.Camera) bool { return holds(b, c.Transform.Position()) })
}

// node returns the run of parts that share a node with one.
func (f *Finder) node(part int) (first, end int) {
	first, end = part, part
	for first > 0 && f.Parts[first-1].Node == f.Parts[part].Node {
		first--
	}
	for end < len(f.Parts) && f.Parts[end].Node == f.Parts[part].Node {
		end++
	}
	return first, end
}

// Sky returns the parts that shut every sun out. They are the nodes that reach the top of the scene.
func (f *Finder) Sky() (sky []int) {
	top, bounds, glows := f.Bounds.Max[1]-f.Bounds.Size()[1]/50, geom.EmptyBox(), true
	for i := 0; i < len(f.Parts); i++ {
		if f.Parts[i].Bounds.Max[1] < top {
			continue
		}
		first, end := f.node(i)
		for i = first; i < end; i++ {
			sky, glows = append(sky, i), glows && f.Parts[i].glows()
			bounds.Add(f.Parts[i].Bounds)
		}
		i--
	}
	if len(sky) == 0 || !glows && bounds.Size()[1] < skyHeight || !f.surrounds(sky, bounds) {
		return nil
	}
	// A sky is seen from inside: a camera is there, or else its fronts face inwards.
	for _, c := range f.Cameras[:min(len(f.Cameras), 8)] { // each costs a pass over the triangles
		if at := c.Transform.Position(); holds(&bounds, at) && f.vaults(sky, at, false) {
			return sky
		}
	}
	if f.vaults(sky, bounds.Center(), true) {
		return sky
	}
	return nil
}

// vaults reports whether some parts make one layer over a point. A level that happens to be closed has walls
// behind its walls.
func (f *Finder) vaults(parts []int, at mgl32.Vec3, frontsOnly bool) bool {
	rays := fan{frontsOnly: frontsOnly}
	rays.aim(at, true)
	for _, i := range parts {
		rays.hit(&f.Parts[i])
	}
	return rays.nearlyAll(func(hits int) bool { return hits == 1 })
}

// surrounds reports whether a box holds all parts but its own and any ground.
func (f *Finder) surrounds(own []int, bounds geom.Box) bool {
	room := bounds.Padded(widest(&bounds) / 50)
	for i := range f.Parts {
		b := f.Parts[i].Bounds
		_, isOwn := slices.BinarySearch(own, i)
		ground := widest(b) > widest(&bounds)/2 && b.Max[1] < bounds.Max[1]-bounds.Size()[1]/3
		if !isOwn && !ground && !room.Contains(b) {
			return false
		}
	}
	return true
}

// Bulbs returns the parts that shut a lamp in.
func (f *Finder) Bulbs(lights []scene.Light) (bulbs []int) {
	// Sorted along X, only a few lamps need be tried for each part.
	var lamps []int
	x := func(light int) float32 { return lights[light].Transform[3] }
	for i := range lights {
		if lights[i].Kind != scene.Sun && !lights[i].NoShadow {
			lamps = append(lamps, i)
		}
	}
	slices.SortFunc(lamps, func(a, b int) int { return cmp.Compare(x(a), x(b)) })
	for i := range f.Parts {
		p := &f.Parts[i]
		if !p.glows() && widest(p.Bounds) > bulbWidth {
			continue
		}
		next, _ := slices.BinarySearchFunc(lamps, p.Bounds.Min[0],
			func(light int, least float32) int { return cmp.Compare(x(light), least) })
		for ; next < len(lamps) && x(lamps[next]) <= p.Bounds.Max[0]; next++ {
			if at := lights[lamps[next]].Transform.Position(); holds(p.Bounds, at) {
				if f.isRoom(i) {
					break
				} else if f.closedRound(i, at) {
					bulbs = append(bulbs, i)
					break
				}
			}
		}
	}
	return bulbs
}

// isRoom reports whether a part holds more than a lamp. Something small may hold a filament.
func (f *Finder) isRoom(part int) bool {
	p := &f.Parts[part]
	if f.holdsCamera(p.Bounds) || widest(p.Bounds) > widest(&f.Bounds)/2 {
		return true
	}
	return widest(p.Bounds) > bulbWidth && slices.ContainsFunc(f.Parts, func(other Part) bool {
		return other.Node != p.Node && p.Bounds.Contains(other.Bounds) && !other.glows()
	})
}

// closedRound reports whether a part closes most ways from a point, and its node all of them. A bulb's neck may
// be closed by its cap.
func (f *Finder) closedRound(part int, at mgl32.Vec3) bool {
	var rays fan
	rays.aim(at, false)
	rays.hit(&f.Parts[part])
	if rays.count(func(hits int) bool { return hits > 0 }) < fanRays*3/4 {
		return false
	}
	for i, end := f.node(part); i < end; i++ {
		if i != part && f.Parts[i].Mesh.Material.Alpha == scene.Opaque {
			rays.hit(&f.Parts[i])
		}
	}
	return rays.nearlyAll(func(hits int) bool { return hits > 0 })
}
