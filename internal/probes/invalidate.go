package probes

import (
	"maps"
	"slices"
)

// invalidate drops what a change to the geometry may have made wrong: the patches that it lies in, and the gathers that
// link to those or whose rays cross it.
func (f *Field) invalidate(c *change) {
	for _, one := range f.selector.cells {
		if c.meets(one.key.bounds(margin)) {
			one.content = unknown
		}
	}
	f.patches.drop(func(key patchKey, _ *patch) bool { return c.meets(key.bounds(lift)) })
	for _, p := range f.selector.probes {
		if p.traced && (c.glow || f.orphaned(&p.gather) || c.crossesProbe(p)) {
			p.gather, p.shaded = gather{}, 0
		}
	}
	for _, s := range f.patches.surfels {
		if s != nil && s.traced && (c.glow || f.orphaned(&s.gather) || c.crossesSurfel(s)) {
			s.gather = gather{}
		}
	}
	f.lights.moveAll()
	f.last, f.meter.traced, f.meter.rays = Request{}, false, f.meter.rays[:0]
	f.restart()
}

// orphaned reports whether a gather used a patch that has just been dropped.
func (f *Field) orphaned(g *gather) bool {
	return slices.ContainsFunc(g.missed, func(p *patch) bool { return p.dead }) ||
		slices.ContainsFunc(g.surfelLinks(), func(l link) bool { return f.patches.surfels[l.to] == nil })
}

func (c *change) crossesProbe(p *probe) bool {
	// A divided ray strays from its middle by up to this share of its length.
	const spread = 0.12
	side, d := p.key.side(), tables()
	if c.meets(box{p.key.corner(), p.key.corner()}.padded(placeReach*side)) || p.towardsGlow != nil &&
		c.meets(*p.towardsGlow) {
		return true
	}
	for _, b := range c.boxes {
		_, far := b.distances(p.origin)
		b = b.padded(spread * far)
		for i := 0; i < rayCount && !p.buried; i++ {
			enter, leave := b.span(p.origin, d.rays[i])
			if max(enter, 0) <= min(leave, decodeLength(p.lengths[d.skyOf[i]], side)) {
				return true
			}
		}
	}
	return false
}

func (c *change) crossesSurfel(s *surfel) bool {
	if s.towardsGlow != nil && c.meets(*s.towardsGlow) {
		return true
	}
	side := sideOf(s.level)
	if !c.meets(box{s.anchor, s.anchor}.padded(decodeLength(slices.Max(s.lengths), side) + 2*side)) {
		return false
	}
	for i, code := range s.lengths {
		origin, direction, _ := s.ray(i)
		for k := range c.boxes {
			if enter, leave := c.boxes[k].span(origin, direction); max(enter, 0) <= min(leave,
				decodeLength(code, side)) {
				return true
			}
		}
	}
	return false
}

// evict bounds the memory as a camera travels. Once there are many probes, it drops those that no view has wanted
// lately, and the patches that only they needed.
func (f *Field) evict() {
	const enough, lately = 8192, 8 // probes, and selections
	s := &f.selector
	if len(s.probes) < max(enough, 2*f.kept) && len(s.cells) < 16*max(enough, f.kept) {
		return
	}
	live := map[*patch]bool{}
	seen := make([]uint8, len(f.patches.surfels)) // one more than the bounces that are left after each
	var mark func(g *gather, left uint8)
	mark = func(g *gather, left uint8) {
		for _, p := range g.missed {
			live[p] = true
		}
		for _, l := range g.surfelLinks() {
			if one := f.patches.surfels[l.to]; seen[l.to] <= left {
				live[one.patch], seen[l.to] = true, left+1
				if left > 0 {
					mark(&one.gather, left-1)
				}
			}
		}
	}
	for key, p := range s.probes {
		if s.number-p.wanted < lately {
			mark(&p.gather, Bounces)
			continue
		}
		delete(s.probes, key)
		f.atlas.release(p.slot)
	}
	maps.DeleteFunc(s.cells, func(_ gridKey, c *cell) bool { return c.probes == nil || s.number-c.wanted >= lately })
	for _, c := range s.cells {
		c.children = nil
	}
	f.patches.drop(func(_ patchKey, p *patch) bool { return !live[p] })
	for _, one := range f.patches.surfels {
		if one != nil && one.traced && f.orphaned(&one.gather) {
			one.gather = gather{}
		}
	}
	f.kept, f.meter.traced, f.meter.rays = len(s.probes), false, f.meter.rays[:0]
	f.restart()
}
