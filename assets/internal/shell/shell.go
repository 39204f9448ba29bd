// Package shell finds the meshes that wrap something only for the look of it, and so must not block light.
//
// People model a sky as a dome round the scene, a bulb as a ball round its lamp, and a cartoon's outline as an
// inverted hull round its figure. Taken as casters, they leave what they hold dark. But rooms and boxes wrap things
// too, and light that leaks through those is as wrong. So a mesh casts unless there is evidence against it, and size
// is no evidence. A sky or a bulb is closed, lies between a light and everything else, and
//
//   - is named as one; or
//   - glows, and is not a room; or
//   - for a sky, is a one-sided ball that faces inwards, with the ground through its middle.
//
// A lampshade is not closed, nor is a cut-out. outline.go has the rule for outlines.
package shell

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// Each try costs a pass over a part's triangles, and the lamps in one mesh are mostly fitted alike.
const mostTries = 4

// A Part is a mesh in the scene.
type Part struct {
	Mesh      *scene.Mesh
	Transform *geom.Affine
	Bounds    *geom.Box
	// Node is the same for the meshes of one node, which come one after another.
	Node int
	// NodeName is that node's, if it has one.
	NodeName string
}

func widest(b *geom.Box) float32 { return max(b.Size()[0], b.Size()[1], b.Size()[2]) }

func holds(b *geom.Box, p mgl32.Vec3) bool { return b.Contains(&geom.Box{Min: p, Max: p}) }

// A Finder looks through the parts that cast.
type Finder struct {
	Parts   []Part
	Cameras []scene.Camera
	Bounds  geom.Box // of the whole scene
	Others  int      // the number of meshes that are not among the parts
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
	top, bounds := f.Bounds.Max[1]-f.Bounds.Size()[1]/50, geom.EmptyBox()
	for i := 0; i < len(f.Parts); i++ {
		if f.Parts[i].Bounds.Max[1] < top {
			continue
		}
		first, end := f.node(i)
		for i = first; i < end; i++ {
			sky = append(sky, i)
			bounds.Add(f.Parts[i].Bounds)
		}
		i--
	}
	if len(sky) == 0 || !f.surrounds(sky, bounds) || !f.looksLikeSky(sky, bounds) {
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

// looksLikeSky weighs the evidence of some parts that surround the scene.
func (f *Finder) looksLikeSky(own []int, bounds geom.Box) bool {
	all := func(test func(*Part) bool) bool {
		return !slices.ContainsFunc(own, func(i int) bool { return !test(&f.Parts[i]) })
	}
	if all((*Part).namedSky) {
		return true
	}
	floor := f.floorHeight(own, bounds)
	if all((*Part).glows) {
		return floor > onBottom || !f.hasWalls(own...)
	}
	const middle = 0.4
	return floor > middle && floor < 1-middle && f.hasGround(own, bounds) && all((*Part).facesInwards) &&
		!f.hasWalls(own...)
}

// onBottom is the share of a shell's height within which a thing stands on its bottom.
const onBottom = 0.05

// floorHeight returns where the other parts stand, as a share of a shell's height: the top of a ground, or else the
// lowest point of any.
func (f *Finder) floorHeight(own []int, bounds geom.Box) float32 {
	if len(own) == len(f.Parts) && f.Others == 0 {
		return 0 // it is all that there is to see
	}
	lowest := bounds.Max[1]
	for i := range f.Parts {
		b := f.Parts[i].Bounds
		if _, isOwn := slices.BinarySearch(own, i); isOwn {
			continue
		} else if isGround(b, &bounds) && spatial.IsGround(b) {
			lowest = min(lowest, b.Max[1])
		} else {
			lowest = min(lowest, b.Min[1])
		}
	}
	return (lowest - bounds.Min[1]) / bounds.Size()[1]
}

func (f *Finder) hasGround(own []int, bounds geom.Box) bool {
	for i := range f.Parts {
		if _, isOwn := slices.BinarySearch(own, i); !isOwn && isGround(f.Parts[i].Bounds, &bounds) {
			return true
		}
	}
	return false
}

// hasWalls reports whether much of some parts is upright or level, as a building is. A dome's floor is a third of it.
func (f *Finder) hasWalls(parts ...int) bool {
	const much, tolerance = 0.45, 0.01
	var square, all float64
	for _, i := range parts {
		for t := range triangles(f.Parts[i].Mesh, f.Parts[i].Transform) {
			area := t.area()
			size := area.Len()
			if up := math.Abs(area[1]); up <= tolerance*size || up >= (1-tolerance*tolerance/2)*size {
				square += size
			}
			all += size
		}
	}
	return square > much*all
}

func isGround(b, sky *geom.Box) bool {
	return widest(b) > widest(sky)/2 && b.Max[1] < sky.Max[1]-sky.Size()[1]/3
}

// surrounds reports whether a box holds all parts but its own and any ground.
func (f *Finder) surrounds(own []int, bounds geom.Box) bool {
	room := bounds.Padded(widest(&bounds) / 50)
	for i := range f.Parts {
		b := f.Parts[i].Bounds
		_, isOwn := slices.BinarySearch(own, i)
		if !isOwn && !isGround(b, &bounds) && !room.Contains(b) {
			return false
		}
	}
	return true
}

// A Bulb is a part and the light in it.
type Bulb struct{ Part, Light int }

// Holds reports whether a bulb is still round its light, now that the scene has moved on.
func (f *Finder) Holds(b Bulb, lights []scene.Light) bool {
	bounds := f.Parts[b.Part].Bounds
	return bounds.Empty() || holds(bounds, lights[b.Light].Transform.Position())
}

// Bulbs returns the parts that shut a lamp in.
func (f *Finder) Bulbs(lights []scene.Light) (bulbs []Bulb) {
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
		if !p.glows() && !p.namedBulb() {
			continue
		}
		next, _ := slices.BinarySearchFunc(lamps, p.Bounds.Min[0],
			func(light int, least float32) int { return cmp.Compare(x(light), least) })
		for tries := 0; tries < mostTries && next < len(lamps) && x(lamps[next]) <= p.Bounds.Max[0]; next++ {
			if at := lights[lamps[next]].Transform.Position(); holds(p.Bounds, at) {
				if tries++; tries == 1 && f.isRoom(i) {
					break
				} else if f.closedRound(i, at) {
					bulbs = append(bulbs, Bulb{i, lamps[next]})
					break
				}
			}
		}
	}
	return bulbs
}

// isRoom reports whether a part holds more than a lamp. Something round may hold a filament.
func (f *Finder) isRoom(part int) bool {
	p := &f.Parts[part]
	if f.holdsCamera(p.Bounds) || widest(p.Bounds) > widest(&f.Bounds)/2 {
		return true
	}
	return !p.namedBulb() && f.hasWalls(part) && slices.ContainsFunc(f.Parts, func(other Part) bool {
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
