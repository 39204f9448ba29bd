package probes

import (
	"context"
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/model"
	"github.com/shadowpass/shadowpass/scene"
)

// A meter chooses an exposure for an interior, from the mean logarithm of the luminance round the eye.
//
// It looks all round, though most of all ahead, and sees the surfels and not the picture. So a window that comes into
// view changes it little, nothing that moves changes it at all, and it needs no memory of earlier frames.
type meter struct {
	eye            vec
	traced, active bool
	enclosure      float64 // 0 under an open sky, and 1 indoors
	rays           []meterRay
}

type meterRay struct {
	direction uint16
	sky       bool
	surfel    *surfel // or nil
	glow      float32
}

func (m *meter) trace(t *tracer, eye vec) {
	// The eye is outdoors if the sky is over a quarter of all that is round it.
	const indoors, outdoors = 0.08, 0.25
	if m.traced && eye == m.eye {
		return
	}
	m.eye, m.traced, m.rays = eye, true, m.rays[:0]
	var glows [rayCount]float32
	open, logs := 0.0, 0.0
	for i, direction := range &t.rays {
		var glow vec
		t.hits[i], glow = t.cast(eye, direction, 1, 0)
		glows[i] = luminance(narrow(glow))
		if t.hits[i].t == farthest {
			open++
		} else {
			logs += math.Log(t.hits[i].t)
		}
	}
	share := min(max((outdoors-open/rayCount)/(outdoors-indoors), 0), 1)
	if m.enclosure = share * share * (3 - 2*share); m.enclosure == 0 {
		return
	}
	least := max(math.Exp(logs/(rayCount-open))/4, 0x1p-18*eye.Length())
	t.begin()
	for i := range t.hits {
		h, r := &t.hits[i], meterRay{direction: uint16(i), glow: glows[i]}
		if r.sky = h.t == farthest; !r.sky && !h.black {
			r.surfel = t.surfelAt(eye, t.rays[i], h, max(least, h.t/2))
		}
		if r.surfel != nil || r.sky || h.black {
			m.rays = append(m.rays, r)
		}
	}
	m.active = false
}

// activate has the surfels that it sees lit.
func (m *meter) activate(c *closure, surfels []*surfel) {
	c.needed = cpu.Extend(c.needed, len(surfels))
	for _, r := range m.rays {
		if r.surfel != nil && c.needed[r.surfel.id]&1 == 0 {
			c.require(surfels, r.surfel.id, 0)
		}
	}
	m.active = true
}

// gain returns what to multiply the picture by. It only brightens, and only part of the way, so that a dim room still
// looks dimmer than the street. It reports false if too little has been lit to say.
func (m *meter) gain(s *solver, forward vec) (gain float64, known bool) {
	const key, adaptation, most = 0.13, 0.8, 64
	const darkest = key / (4 * most)
	if m.enclosure == 0 {
		return 1, m.traced
	}
	// A second mean holds each ray to within two stops of the first. Else one that crosses a window's edge would show.
	mean, known := m.logMean(s, forward, 0, math.MaxFloat32, darkest)
	if known {
		mean, _ = m.logMean(s, forward, mean/4, 4*mean, darkest)
		return math.Pow(min(max(math.Pow(key/mean, adaptation), 1), most), m.enclosure), true
	}
	return 1, len(m.rays) == 0 && m.traced
}

// logMean returns the geometric mean of the luminance, plus a floor, with each ray kept within limits.
func (m *meter) logMean(s *solver, forward vec, least, most, floor float64) (mean float64, known bool) {
	d, sum, total, count := tables(), 0.0, 0.0, 0
	for _, r := range m.rays {
		light := r.glow
		switch {
		case r.sky:
			light += luminance(s.lights.sky[d.skyOf[r.direction]])
		case r.surfel != nil && !r.surfel.bounced:
			continue
		case r.surfel != nil:
			light += luminance(s.radiance[0][r.surfel.id])
		}
		weight := (1 + forward.Dot(d.rays[r.direction])) / 2
		sum, total, count = sum+weight*math.Log(min(max(float64(light)+floor, least), most)), total+weight, count+1
	}
	return math.Exp(sum / total), 2*count > len(m.rays)
}

// Meter returns the gain that a renderer gives a scene, as of its last advance, through a resolved camera.
func Meter(ctx context.Context, s *scene.Scene, c *model.Camera) (gain float32, err error) {
	pool := jobs.New(nil)
	defer pool.Close()
	pool.Begin(pool.Size())
	r := Request{Eye: c.Transform, Bounds: geom.EmptyBox(), Metered: true, Resolution: ResolutionFor(c, 1)}
	found, err := New().Update(ctx, jobs.Loan{Pool: pool}, s, &r, nil)
	if err != nil {
		return 0, err
	}
	return found.Gain, nil
}
