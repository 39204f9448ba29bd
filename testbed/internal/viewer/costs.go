//go:build cgo

package viewer

import (
	"context"
	"time"

	"github.com/shadowpass/shadowpass/render"
)

// costing measures what each light's maps cost, while the editor shows that. It has a frame draw them all afresh and
// wait for each, so it does that only when the picture comes to rest, or now and then while it does not.
type costing struct {
	costs    []lightCost // by number
	costed   time.Time
	wantsAny bool
}

type lightCost struct {
	maps, triangles int
	time            time.Duration // to cull and draw them
}

func (p *picture) wantCosts(wanted bool) {
	if wanted && !p.wantsAny {
		p.edition++
	}
	if p.wantsAny = wanted; len(p.costs) != len(p.stage.Scene.Lights()) {
		p.costs = nil
	}
}

func (p *picture) costsDue(is finish, dragging bool) bool {
	const often = 3 * time.Second
	justRested := is == sharp && p.costed.Before(p.changed)
	return p.wantsAny && !dragging && (justRested || p.costs == nil || !p.resting && time.Since(p.costed) > often)
}

func (p *picture) drawCosted(ctx context.Context, f render.Frame) (err error) {
	f.Profile, f.Disable = true, f.Disable|render.OptCache
	p.stats, err = p.renderer.Draw(ctx, p.stage.Scene, f)
	p.costs, p.costed = make([]lightCost, len(p.stage.Scene.Lights())), time.Now()
	for _, c := range p.stats.Costs {
		if c.Light >= 0 {
			p.costs[c.Light].time += c.Time
			p.costs[c.Light].triangles += c.Triangles
		}
	}
	for i := range p.stats.Maps {
		p.costs[p.stats.Maps[i].Light].maps++
	}
	return err
}
