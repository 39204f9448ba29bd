package pathtracer

import (
	"cmp"
	"context"
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	minCosine    = 0.05 // a surface that the light only grazes is not scored
	rangeShare   = 0.9  // nor is anything beyond this share of a range, or of a cone that has no inner angle
	edgeOnCosine = 1e-3 // below this, rounding may decide whether a surface faces the light at all
	creaseCosine = 0.95 // neighbouring pixels whose normals differ by more have a crease between them
)

// shadow returns the shadow term of a light. It is 0 on faces turned from the light, and outside its cone or range.
func (t *Tracer) shadow(h *hit, l *light, spin float64) float64 {
	p := pointOf(h)
	if toLight, _, share := l.from(p.position); share > 0 && p.plane.Dot(toLight) > edgeOnCosine {
		return t.visibility(l, h.Instance, &p, softRays, spin)
	}
	return 0
}

func (t *Tracer) probe(x, y int) hit { return t.trace(t.view(float64(x)+0.5, float64(y)+0.5), maskRay) }

// A Survey is the surface at every pixel centre.
type Survey struct {
	*Tracer
	samples []sample
}

type sample struct {
	point
	object *rt.Instance
	pixel  float64 // its width there
}

// Survey traces what every light's truth starts from.
func (t *Tracer) Survey(ctx context.Context) (*Survey, error) {
	s := &Survey{t, make([]sample, t.width*t.height)}
	return s, t.eachPixel(ctx, func(t *Tracer, x, y int) {
		if h := t.probe(x, y); h.Instance != nil {
			s.samples[y*t.width+x] = sample{pointOf(&h), h.Instance, 2 * t.camera.HalfHeight(h.T) / float64(t.height)}
		}
	})
}

// A Verdict is what is true of one pixel.
type Verdict struct {
	Reached  bool // it faces the light, within its cone and its [scene.Scene.Reach]
	Lit      bool // a line from it reaches the middle of the light
	Scored   bool
	NearEdge bool  // a shadow's edge is within two pixels
	Soft     uint8 // the share of the light that it sees, of 255
}

// Truth judges every pixel for one light. Pixels beside a silhouette or a crease are not scored.
func (s *Survey) Truth(ctx context.Context, light int) ([]Verdict, error) {
	if err := world.CheckLight(light, len(s.lights)); err != nil {
		return nil, err
	}
	truth, l := make([]Verdict, len(s.samples)), &s.lights[light]
	err := s.eachPixel(ctx, func(t *Tracer, x, y int) {
		p, v := &s.samples[y*s.width+x], &truth[y*s.width+x]
		if p.object == nil {
			return
		}
		if toLight, distance, share := l.from(p.position); share > 0 && p.plane.Dot(toLight) > edgeOnCosine {
			// A lamp with no range shines for ever, but a mask may end where it has become too faint to see.
			v.Reached = l.Kind == scene.Sun || distance < l.reach
			v.Scored = l.scores(p, toLight, distance)
			hard := t.visibility(l, p.object, &p.point, 1, 0)
			v.Lit, v.Soft = hard > 0, pbr.Level(float32(hard))
			if l.soft() && v.Scored {
				v.Soft = pbr.Level(float32(t.visibility(l, p.object, &p.point, softRays, spin(x, y))))
			}
		}
	})
	for i := range truth {
		if s.samples[i].object == nil {
			continue
		}
		around := s.neighbours(i)
		for k, j := range around {
			if !s.samples[i].joins(&s.samples[j]) {
				truth[i].Scored = false
			} else if beside := k%2 == 1; beside && truth[i].Lit != truth[j].Lit {
				for _, n := range around {
					truth[n].NearEdge = true
				}
			}
		}
	}
	return truth, err
}

func (l *light) scores(p *sample, toLight vec, distance float64) bool {
	if l.NoShadow || p.object.NoReceive || min(p.plane.Dot(toLight), p.smoothed.Dot(toLight)) < minCosine {
		return false
	}
	if l.Kind == scene.Spot && -l.axis.Dot(toLight) < math.Cos(float64(cmp.Or(l.InnerCone, rangeShare*l.OuterCone))) {
		return false
	}
	return l.Kind == scene.Sun || distance <= rangeShare*l.reach
}

// neighbours lists the 3 x 3 pixels round one, kept within the picture.
func (s *Survey) neighbours(i int) (list [9]int) {
	x, y := i%s.width, i/s.width
	for k := range list {
		list[k] = min(max(y+k/3-1, 0), s.height-1)*s.width + min(max(x+k%3-1, 0), s.width-1)
	}
	return list
}

// joins reports whether a neighbour lies on the same smooth surface.
func (p *sample) joins(q *sample) bool {
	if q.object != p.object || p.smoothed.Dot(q.smoothed) < creaseCosine {
		return false
	}
	step := q.position.Sub(p.position)
	return max(math.Abs(step.Dot(p.plane)), math.Abs(step.Dot(q.plane))) < 2*p.pixel
}
