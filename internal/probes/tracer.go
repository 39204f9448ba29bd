package probes

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/rt"
)

// A tracer is one goroutine's rays and working memory.
type tracer struct {
	*directions
	geometry *geometry
	patches  *patchStore
	solids   rt.Tracer // stops at what blocks light
	surfaces rt.Tracer // and at what glows
	filter   *rt.Filter

	// The rest is for the gather in hand.
	epoch     uint32
	recent    [1024]recentPatch // by hash
	links     []openLink
	newest    []int32 // by surfel: one more than the place of its newest link
	sky       [skyCount]float32
	skyLoss   rgb     // to glass, summed by weight
	lost      float32 // the weight of the rays that found no surfel
	missed    []*patch
	hits      [rayCount]rayHit
	points    []point
	near      []uint32 // lights
	crowded   []uint32 // likewise, at one point
	weights   []float32
	terms     []term
	probeRays []probeRay
	planes    planeFitter
}

func newTracer(g *geometry, patches *patchStore) *tracer {
	return &tracer{
		directions: tables(), geometry: g, patches: patches, filter: rt.NewFilter(&g.Tree),
		solids: rt.Tracer{Tree: &g.Tree, Accept: (*rt.Hit).Blocks},
		surfaces: rt.Tracer{Tree: &g.Tree, Accept: func(h *rt.Hit) bool {
			return h.Blocks() || rt.Glows(h.Instance.Mesh.Material)
		}},
	}
}

// farthest is the length of a ray that has no end.
const farthest = 1e18

// A rayHit is where a ray ended.
type rayHit struct {
	t      float64 // farthest if it reached the sky
	normal vec     // on the side that the ray came from
	inside bool    // that side is the back
	back   bool    // and is not drawn
	black  bool    // the surface is unlit, and reflects nothing
}

func describe(h *rt.Hit) rayHit {
	if h.Instance == nil {
		return rayHit{t: farthest}
	}
	m := h.Instance.Mesh.Material
	return rayHit{h.T, h.Normal(), !h.Front, !h.Front && !m.DoubleSided, m.Unlit}
}

// nearest returns the first thing along a ray that blocks light.
func (t *tracer) nearest(origin, direction vec, far float64) rayHit {
	h := t.solids.Closest(rt.Ray{Origin: origin, Direction: direction, Far: far})
	return describe(&h)
}

// addSky links a ray to a sector of the sky.
func (t *tracer) addSky(sector int, origin, direction vec, weight float32) {
	t.sky[sector] += weight
	if t.geometry.filters > 0 {
		kept := t.filter.Along(rt.Ray{Origin: origin, Direction: direction, Far: farthest})
		t.skyLoss = t.skyLoss.Add(narrow(xyz(1, 1, 1).Sub(kept)).Scale(weight))
	}
}

// sees reports whether nothing lies between two points.
func (t *tracer) sees(from, to vec) bool {
	return from == to || t.solids.Occluder(rt.Ray{Origin: from, Direction: to.Sub(from), Far: 1}).Instance == nil
}

// cast is nearest, and also returns the radiance of whatever glows on the way. That may have been sampled directly too,
// so each glow is weighted by the balance heuristic, given this ray's density per steradian and the number of those
// samples.
func (t *tracer) cast(origin, direction vec, density, samples float64) (hit rayHit, glow vec) {
	const mostLayers = 8
	r := rt.Ray{Origin: origin, Direction: direction, Far: farthest}
	for range mostLayers {
		h := t.surfaces.Closest(r)
		if h.Instance == nil || !rt.Glows(h.Instance.Mesh.Material) {
			return describe(&h), glow
		}
		share := density / (density + samples*t.geometry.emitters.PDF(&h, direction, h.T))
		if share > 0 {
			glow = glow.Add(h.Emitted().Scale(share))
		}
		if h.Blocks() {
			return describe(&h), glow
		}
		r.Near = h.T * (1 + 1e-9)
	}
	return t.nearest(origin, direction, farthest), glow
}

// A glowSample is a point on something that glows, as it is seen from another.
type glowSample struct {
	direction, radiance vec
	pdf                 float64
}

// sampleGlow is next-event estimation of emitters. It notes how far its ray went.
func (t *tracer) sampleGlow(g *gather, origin vec, u, v float64) (s glowSample, ok bool) {
	e := &t.geometry.emitters
	h := e.Sample(t.geometry.Instances, u, v)
	at := h.Instance.ToWorld.Point(h.Blend(h.Vertex))
	offset := at.Sub(origin)
	h.Front, s.direction = true, offset.Unit()
	h.Front = h.Normal().Dot(offset) < 0
	s.radiance, s.pdf = h.Emitted(), e.PDF(&h, s.direction, offset.Length())
	if s.radiance == (vec{}) || !(s.pdf > 0 && s.pdf < math.Inf(1)) {
		return s, false
	}
	if g.towardsGlow == nil {
		g.towardsGlow = &box{origin, origin}
	}
	*g.towardsGlow = g.towardsGlow.with(box{origin, origin}).with(box{at, at})
	return s, t.sees(origin, origin.Mix(at, 1-1e-6))
}

// r2 returns point i of Roberts's low-discrepancy sequence, from a start that a hash chooses.
func r2(i int, hash uint32) (u, v float64) {
	u = float64(hash&0xffff)/0x10000 + (float64(i)+0.5)*0.7548776662466927
	v = float64(hash>>16)/0x10000 + (float64(i)+0.5)*0.5698402909980532
	return u - math.Floor(u), v - math.Floor(v)
}
