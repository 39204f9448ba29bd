package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// AutoExposure returns an exposure for the lights as of the last advance, or 0 if none shines.
// It makes a white surface nearly white under the suns, or else under a typical lamp, which is
// taken to light the floor beneath it and its share of the scene. Beside a sun, lamps may make highlights.
// The size of a ground or a sky dome makes no difference.
func (s *Scene) AutoExposure() float32 {
	lights := s.Lights()
	var room room
	if slices.ContainsFunc(lights, func(l Light) bool { return l.Kind != Sun }) {
		room = s.room()
	}
	var total float32
	var lamps []float32
	root := float32(math.Sqrt(float64(len(lights))))
	for i := range lights {
		l := &lights[i]
		if l.Kind == Sun || brightness(l) == 0 {
			total += brightness(l)
			continue
		}
		distance := cmp.Or(room.distance(l.Transform.Position(), root), 1)
		if l.Range > 0 {
			distance = mgl32.Clamp(distance, l.Range/8, l.Range/1.5)
		}
		lamps = append(lamps, brightness(l)/(distance*distance))
	}
	if len(lamps) > 0 {
		slices.Sort(lamps)
		lamp := lamps[len(lamps)/2] * min(root/2, 1.5)
		if total > 0 {
			lamp /= 4
		}
		total = max(1.2*total, lamp)
	}
	if total == 0 {
		return 0
	}
	return 3 / total
}

// A room is what a scene's lamps shine on.
type room struct {
	things geom.Box // without grounds and backdrops
	all    geom.Box
	floor  float32 // the top of the lowest ground, or the bottom of the things
}

func (s *Scene) room() room {
	r := room{all: geom.EmptyBox(), floor: math.MaxFloat32}
	var boxes []geom.Box
	for box := range s.world.Boxes() {
		switch {
		case box.Empty():
		case spatial.IsGround(box):
			r.floor = min(r.floor, box.Max[1])
		default:
			boxes = append(boxes, *box)
		}
		r.all.Add(box)
	}
	if r.things, _ = spatial.FindSubject(boxes, 1); !r.things.Empty() {
		r.floor = min(r.floor, r.things.Min[1])
	}
	return r
}

// distance returns how far a lamp is from what it lights, given the square root of the number of lights.
func (r *room) distance(p mgl32.Vec3, root float32) (distance float32) {
	if r.all.Empty() {
		return 0
	}
	var gap mgl32.Vec3
	for axis := range gap {
		gap[axis] = max(r.all.Min[axis]-p[axis], p[axis]-r.all.Max[axis], 0)
	}
	if distance = p[1] - r.floor; distance <= 0 { // it is inside a level that is one flat mesh
		distance = p[1] - r.all.Min[1]
	}
	if !r.things.Empty() {
		distance = max(distance, r.things.Size().Len()/(8*root))
	}
	return max(distance, gap.Len())
}

func brightness(l *Light) float32 { return pbr.Candela(l) * max(l.Color[0], l.Color[1], l.Color[2]) }

// Reach returns the distance at which the rasteriser ends a lamp: its
// Range, or else where it adds 1/(256√n) of white to a white surface, in a scene of n
// lights. That is then the most by which it differs anywhere from an unlimited light.
func (s *Scene) Reach(l *Light) float32 {
	if l.Range > 0 {
		return l.Range
	}
	faintest := 1 / (256 * math.Sqrt(float64(max(len(s.Lights()), 1))))
	return float32(math.Sqrt(float64(brightness(l))*float64(cmp.Or(s.NominalExposure, s.Exposure,
		1))/math.Pi/faintest)) + (l.Width+l.Height)/2
}
