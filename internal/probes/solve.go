package probes

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A solver carries the light along the links: from the last bounce to the first, and then to the probes. It starts
// afresh whenever a light changes, so nothing lags and nothing depends on earlier frames.
type solver struct {
	*Field
	table    *world.Table
	portable bool
	version  uint32 // of the lights that the closure's solved parts are for

	spheres  []sphere       // round each of the closure's surfels, in its order
	links    [][]link       // by surfel, to spare the bounces a look at each
	albedos  []rgb          // by surfel
	radiance [Bounces][]rgb // likewise. The last is what it reflects of the lights, the sky and what glows.

	lighting, bouncing, shading jobs.Task
	ids                         []uint32 // that the running task is for
	marked                      int      // how many of the first bounce's surfels know that they have been solved
	current                     int      // how many of them were lit for the version before
	bounce                      int
	stale                       []*probe
}

// The sizes of the pool's jobs.
const surfelsToLight, surfelsToBounce, probesToShade = 64, 512, 32

func (s *solver) init(f *Field) {
	s.Field = f
	s.lighting.Run, s.bouncing.Run, s.shading.Run = s.light, s.gather, s.shade
}

// solve brings the tiles of the wanted probes up to date, as far as they are ready.
func (s *solver) solve(ctx context.Context, loan jobs.Loan, table *world.Table) error {
	c := &s.closure
	s.table, s.portable, s.current = table, loan.Portable, 0
	if s.version != s.lights.version {
		if s.lights.version == s.version+1 {
			s.current = c.all.solved
		}
		s.version, c.all.solved = s.lights.version, 0
		for i := range c.bounces {
			c.bounces[i].solved = 0
		}
		s.shadeOpenSky()
	}
	s.reserveTracers(loan.Pool.Size())
	s.albedos = cpu.Extend(s.albedos, len(s.patches.surfels))
	s.links = cpu.Extend(s.links, len(s.albedos))
	s.spheres = cpu.Extend(s.spheres, c.all.complete)
	for i := range s.radiance {
		s.radiance[i] = cpu.Extend(s.radiance[i], len(s.albedos))
	}
	run := func(task *jobs.Task, list *worklist, size int) error {
		s.ids, list.solved = list.ids[list.solved:list.complete], list.complete
		return loan.Pool.Run(ctx, task, (len(s.ids)+size-1)/size)
	}
	err := run(&s.lighting, &c.all, surfelsToLight)
	for s.bounce = Bounces - 2; s.bounce >= 0 && err == nil; s.bounce-- {
		err = run(&s.bouncing, &c.bounces[s.bounce], surfelsToBounce)
	}
	if err != nil {
		return err
	}
	for _, id := range c.bounces[0].ids[s.marked:c.bounces[0].solved] {
		s.patches.surfels[id].bounced = true
	}
	s.marked = c.bounces[0].solved
	s.stale = s.stale[:0]
	for _, p := range s.selector.wantedProbes {
		if p.ready && p.shaded != s.version {
			p.shaded, p.shown = s.version, true
			if s.atlas.claim(p) {
				s.stale = append(s.stale, p)
			}
		}
	}
	s.atlas.reserve()
	return loan.Pool.Run(ctx, &s.shading, (len(s.stale)+probesToShade-1)/probesToShade)
}

func part[E any](list []E, job, size int) []E { return list[job*size : min((job+1)*size, len(list))] }

func sumLinks(links []link, radiance []rgb) (sum rgb) {
	for _, l := range links {
		sum = sum.Add(radiance[l.to].Scale(float32(l.weight)))
	}
	return sum.Scale(1.0 / wholeWeight)
}

func (s *solver) light(job int, w *jobs.Worker) {
	first := s.closure.all.complete - len(s.ids) + job*surfelsToLight
	for i, id := range part(s.ids, job, surfelsToLight) {
		around := &s.spheres[first+i]
		if first+i < s.current && s.lights.spares(around.center, around.radius) {
			continue
		}
		one := s.patches.surfels[id]
		s.links[id] = one.surfelLinks()
		*around = sphere{one.anchor, float64(one.radius)}
		albedo := one.plain
		for _, p := range one.paints {
			if tint := s.table.Tint(p.instance); tint != (mgl32.Vec3{}) {
				p.albedo = times(p.albedo, spatial.XYZ(tint.Elem()))
			}
			albedo = albedo.Add(p.albedo)
		}
		light := s.tracers[w.Index].direct(one, &s.lights).Add(one.glow)
		light = light.Add(times(one.skyTint(), sumLinks(one.links[:one.skyLinks], s.lights.sky[:])))
		s.albedos[id], s.radiance[Bounces-1][id] = albedo, times(albedo, light)
	}
}

func (s *solver) gather(job int, _ *jobs.Worker) {
	for _, id := range part(s.ids, job, surfelsToBounce) {
		bounced := sumLinks(s.links[id], s.radiance[s.bounce+1])
		s.radiance[s.bounce][id] = s.radiance[Bounces-1][id].Add(times(s.albedos[id], bounced))
	}
}

func (s *solver) shade(job int, w *jobs.Worker) {
	for _, p := range part(s.stale, job, probesToShade) {
		s.shadeProbe(s.tracers[w.Index], p)
	}
}

// shadeProbe writes a probe's tile. Alpha is the luminance of the part that comes straight from the sky. A black sky
// counts as white there, so that it still says how much of the sky is seen.
func (s *solver) shadeProbe(t *tracer, p *probe) {
	var sums irradiance
	var sky lobe
	addLinks := func(links []link, radiance []rgb) {
		t.terms = cpu.Extend(t.terms, len(links))
		terms := t.terms[:len(links)]
		for i, l := range links {
			terms[i] = term{radiance[l.to].Scale(float32(l.weight)), uint32(l.lobe)}
		}
		sums.add(terms, t.directions, s.portable)
	}
	addLinks(p.links[:p.skyLinks], s.lights.skyOrWhite[:])
	tint := p.skyTint()
	for i := range sky {
		sums[0][i], sums[1][i], sums[2][i] = sums[0][i]*tint.X, sums[1][i]*tint.Y, sums[2][i]*tint.Z
		sky[i] = luminance(spatial.XYZ(sums[0][i], sums[1][i], sums[2][i]))
	}
	if s.lights.blackSky {
		sums = irradiance{}
	}
	addLinks(p.surfelLinks(), s.radiance[0])
	for k := 0; k < len(sums) && p.glow != nil; k++ {
		for i, glow := range &p.glow[k] {
			sums[k][i] += glow
		}
	}
	for y := range TileSide {
		row := s.atlas.row(p.slot, y)
		for x := range row {
			n, scale := &t.normals[y*TileSide+x], p.scale[y*TileSide+x]
			row[x] = mgl32.Vec4{n.of(&sums[0]) * scale, n.of(&sums[1]) * scale, n.of(&sums[2]) * scale,
				n.of(&sky) * scale}
		}
	}
}

// shadeOpenSky writes the tile of a probe that sees nothing else. The shader measures the others against it.
func (s *solver) shadeOpenSky() {
	s.reserveTracers(1)
	t := s.tracers[0]
	if !s.openSky.traced {
		t.begin()
		for i := range t.sky {
			t.sky[i] = 1.0 / skyCount
		}
		t.end(&s.openSky.gather, true)
		t.normalize(&s.openSky)
		s.openSky.slot = openSlot
	}
	s.atlas.claim(&s.openSky)
	s.atlas.reserve()
	s.shadeProbe(t, &s.openSky)
}
