package rt

import (
	"math"
	"sort"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A Distribution picks things in proportion to their weights. It holds their running total.
type Distribution []float64

// With adds a thing.
func (l Distribution) With(weight float64) Distribution { return append(l, l.Total()+weight) }

// Total returns the sum of the weights.
func (l Distribution) Total() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1]
}

// PMF returns the probability of a thing.
func (l Distribution) PMF(i int) float64 { return (l[i] - l[:i].Total()) / l.Total() }

// Sample takes a number between 0 and 1, and also returns what is left of it, which is as evenly spread.
func (l Distribution) Sample(u float64) (i int, rest float64) {
	at := u * l.Total()
	i = min(sort.Search(len(l), func(k int) bool { return l[k] > at }), len(l)-1)
	return i, min(max((at-l[:i].Total())/(l[i]-l[:i].Total()), 0), 1)
}

// Emitters pick points on the surfaces that glow: an object by its power, and a triangle of that by its area.
type Emitters struct {
	objects   Distribution                 // of all of them, or nil if none glows
	triangles map[*model.Mesh]Distribution // of those that do
}

// NewEmitters finds them among a tree's instances. Unlit surfaces are not among them.
func NewEmitters(objects []Instance) Emitters {
	e := Emitters{triangles: map[*model.Mesh]Distribution{}}
	for i := range objects {
		o, power := &objects[i], 0.0
		if m := o.Mesh; m != nil && spatial.Wide(m.Material.Emissive).MaxComponent() > 0 && !m.Material.Unlit &&
			len(m.Lines)+len(m.Points) == 0 {
			if e.triangles[m] == nil {
				e.triangles[m] = areas(m)
			}
			size := math.Cbrt(o.ToWorld.Determinant())
			power = spatial.Wide(m.Material.Emissive).MaxComponent() * e.triangles[m].Total() * size * size
		}
		e.objects = e.objects.With(power)
	}
	if !(e.objects.Total() > 0) {
		return Emitters{}
	}
	return e
}

func areas(m *model.Mesh) (l Distribution) {
	for i := 0; i < len(m.Indices); i += 3 {
		a, b, c := spatial.Wide(m.Positions[m.Indices[i]]), spatial.Wide(m.Positions[m.Indices[i+1]]),
			spatial.Wide(m.Positions[m.Indices[i+2]])
		l = l.With(b.Sub(a).Cross(c.Sub(a)).Length())
	}
	return l
}

// Sample returns a point, as a hit that lacks its distance and its side.
func (e *Emitters) Sample(objects []Instance, u, v float64) Hit {
	number, u := e.objects.Sample(u)
	o := &objects[number]
	triangle, u := e.triangles[o.Mesh].Sample(u)
	root := math.Sqrt(u)
	return Hit{
		Instance: o, Name: NameOf(uint32(number), triangle), Corners: [3]uint32(o.Mesh.Indices[3*triangle:]),
		Barycentric: xyz(1-root, root*(1-v), root*v),
	}
}

// PDF is the density, per steradian, with which Sample gives a hit that lies in a unit direction and so far off.
func (e *Emitters) PDF(h *Hit, direction vec, distance float64) float64 {
	triangles := e.triangles[h.Instance.Mesh]
	if !(triangles.Total() > 0) {
		return 0
	}
	ab, ac := h.Edges(h.Vertex)
	facing := math.Abs(h.Instance.ToWorld.Vector(ab).Cross(h.Instance.ToWorld.Vector(ac)).Dot(direction)) / 2
	return e.objects.PMF(int(h.Name>>32)) * triangles.PMF(int(uint32(h.Name))) * distance * distance / facing
}

// Any reports whether anything glows.
func (e *Emitters) Any() bool { return e.objects != nil }
