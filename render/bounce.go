//go:build cgo

package render

import (
	"context"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/probes"
)

// cellsAcross returns about how many cells of probes span the height of a frame's picture.
func cellsAcross(f *Frame) float64 {
	const leastPixels = 16 // to a cell, since a tiny picture cannot show more
	cells := min(7, max(float64(f.Height)/leastPixels, 2))
	if f.Quality == QualityLow {
		return cells / 2
	}
	return cells
}

// bounce brings the probes up to date and sends them, if the frame has bounced light.
func (v *view) bounce(ctx context.Context, r *resident, f *Frame, stats *Stats) error {
	stats.Settled, stats.Progress, stats.Gain = true, 1, 1
	if !v.frame.Bounced {
		return nil
	}
	defer v.meter.charge("probes")
	defer v.pool.Caller().Record(jobs.Tag(Bouncing), jobs.NoJob, v.pool.Now())
	v.watch.start(Bouncing)
	if r.field == nil {
		r.field = probes.New()
	}
	eye := &v.planner.eye
	v.request = probes.Request{
		Eye: eye.Transform, Resolution: probes.ResolutionFor(eye, cellsAcross(f)), Bounds: r.culler.Bounds(),
		Frustum: v.planner.maps.Frustum, Metered: r.scene.Metered && !f.Linear && f.View.isColor(),
		Lazy: f.Wait == WaitNever || f.Wait == WaitAuto && v.context == nil,
	}
	if f.CullFrom != nil {
		v.request.Frustum = v.planner.outside.Frustum
	} else if v.planner.sight != nil {
		v.request.Occlusion = &v.sight.Occluders
	}
	found, err := r.field.Update(ctx, v.loan(), r.scene, &v.request, v.sight.Instances[:])
	if err != nil {
		return err
	}
	stats.Settled, stats.Progress, stats.Gain = found.Settled, found.Progress, found.Gain
	stats.Probes, stats.ProbesTraced = found.Probes, found.Traced
	v.lighting.SetProbes(&found.Table.Uniforms, found.Gain)
	return r.probes.Send(&v.driver, found)
}
