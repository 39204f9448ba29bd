package pathtracer

import (
	"math"
	"sort"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// A distribution picks things in proportion to their weights. It holds their running total.
type distribution []float64

func (l distribution) with(weight float64) distribution { return append(l, l.total()+weight) }

func (l distribution) total() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1]
}

func (l distribution) pmf(i int) float64 { return (l[i] - l[:i].total()) / l.total() }

// sample takes a number between 0 and 1, and also returns what is left of it, which is as evenly spread.
func (l distribution) sample(u float64) (i int, rest float64) {
	at := u * l.total()
	i = min(sort.Search(len(l), func(k int) bool { return l[k] > at }), len(l)-1)
	return i, saturate((at - l[:i].total()) / (l[i] - l[:i].total()))
}

// emitters picks points on the surfaces that glow: an object by its power, and a triangle of that by its area.
type emitters struct {
	objects   distribution                 // of all of them, or nil if none glows
	triangles map[*scene.Mesh]distribution // of those that do
}

func newEmitters(objects []rt.Instance) emitters {
	e := emitters{triangles: map[*scene.Mesh]distribution{}}
	for i := range objects {
		o, power := &objects[i], 0.0
		if m := o.Mesh; m != nil && spatial.Wide(m.Material.Emissive).MaxComponent() > 0 && !m.Material.Unlit {
			if e.triangles[m] == nil {
				e.triangles[m] = areas(m)
			}
			size := math.Cbrt(o.ToWorld.Determinant())
			power = spatial.Wide(m.Material.Emissive).MaxComponent() * e.triangles[m].total() * size * size
		}
		e.objects = e.objects.with(power)
	}
	if !(e.objects.total() > 0) {
		return emitters{}
	}
	return e
}

func areas(m *scene.Mesh) (l distribution) {
	for i := 0; i < len(m.Indices); i += 3 {
		a, b, c := spatial.Wide(m.Positions[m.Indices[i]]), spatial.Wide(m.Positions[m.Indices[i+1]]),
			spatial.Wide(m.Positions[m.Indices[i+2]])
		l = l.with(b.Sub(a).Cross(c.Sub(a)).Length())
	}
	return l
}

// sample returns a point, as a hit that lacks its distance and its side.
func (e *emitters) sample(objects []rt.Instance, u, v float64) hit {
	number, u := e.objects.sample(u)
	o := &objects[number]
	triangle, u := e.triangles[o.Mesh].sample(u)
	root := math.Sqrt(u)
	return hit{
		Instance: o, Name: rt.NameOf(uint32(number), triangle), Corners: [3]uint32(o.Mesh.Indices[3*triangle:]),
		Barycentric: xyz(1-root, root*(1-v), root*v),
	}
}

// pdf is that with which pick gives a hit, per steradian of a unit way that has come so far to it.
func (e *emitters) pdf(h *hit, direction vec, distance float64) float64 {
	triangles := e.triangles[h.Instance.Mesh]
	if !(triangles.total() > 0) {
		return 0
	}
	ab, ac := h.edges(h.position)
	facing := math.Abs(h.Instance.ToWorld.Vector(ab).Cross(h.Instance.ToWorld.Vector(ac)).Dot(direction)) / 2
	return e.objects.pmf(int(h.Name>>32)) * triangles.pmf(int(uint32(h.Name))) * distance * distance / facing
}

// A skyDistribution picks directions in a panorama by their brightness. The zero one is for a sky too even to need it.
type skyDistribution struct {
	rows    distribution
	columns []distribution
}

func newSkyDistribution(panorama *linear.Image) (s skyDistribution) {
	for y := range panorama.Height {
		row := make(distribution, 0, panorama.Width)
		for _, p := range panorama.Row(y) {
			row = row.with(float64(pbr.Luminance(p)) + 1e-30)
		}
		s.columns = append(s.columns, row)
		s.rows = s.rows.with(row.total() * math.Sin(math.Pi*(float64(y)+0.5)/float64(panorama.Height)))
	}
	return s
}

func (s *skyDistribution) sample(u, v float64) vec {
	y, down := s.rows.sample(v)
	x, across := s.columns[y].sample(u)
	return spatial.Wide(pbr.PanoramaDirection((float64(x)+across)/float64(len(s.columns[y])),
		(float64(y)+down)/float64(len(s.rows)))).Unit()
}

func (s *skyDistribution) pdf(direction vec) float64 {
	if s.rows == nil {
		return 0
	}
	across, down := pbr.PanoramaUV(spatial.Narrow(direction))
	width, height := len(s.columns[0]), len(s.rows)
	x, y := min(max(int(across*float64(width)), 0), width-1), min(max(int(down*float64(height)), 0), height-1)
	cell := 2 * math.Pi * math.Pi * max(math.Sqrt(direction.X*direction.X+direction.Z*direction.Z),
		1e-9) / float64(width*height)
	return s.rows.pmf(y) * s.columns[y].pmf(x) / cell
}
