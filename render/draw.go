//go:build cgo

package render

import (
	"context"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/scene"
)

// draw is one frame.
//
//	GL thread   advance ─ see ─ plan ─ upload ─ light 0 ─ draw 0 ─ draw 1 … draw n ─ picture
//	workers     (share both)         └ the camera and lights 1…n: cull, batch, pose
//	                                     each result ──── channel ────▶ GL thread
func (r *Renderer) draw(ctx context.Context, s *scene.Scene, f *Frame, stats *Stats) error {
	r.watch.start(Advancing)
	if err := r.culler.Advance(ctx, s, f.Time); err != nil {
		return err
	}
	stats.Advance = r.watch.record(Advancing)

	if err := r.see(ctx, s, f); err != nil {
		return err
	}
	stats.See = r.watch.lap()

	if err := r.planner.plan(s, r.culler.Bounds(), &r.sight, f); err != nil {
		return err
	}
	r.listWork(s, f)
	stats.Plan = stats.See + r.watch.record(Planning)

	r.watch.start(Culling)
	r.culler.Start(ctx, r.work.jobs)
	if err := r.upload(s, f); err != nil { // while the workers cull
		return err
	}
	for r.culler.Next() {
		if err := r.drawResult(r.culler.Result()); err != nil {
			return err
		}
	}
	if err := r.culler.Wait(); err != nil {
		return err
	}
	r.shadows.End()
	if err := r.sendTrees(ctx, s); err != nil {
		return err
	}
	stats.Shadows = r.watch.lap()
	stats.ShadowDrawCalls, stats.ShadowTriangles = r.submitter.Issued().Calls, r.submitter.Issued().Triangles

	err := r.drawPicture(s, f)
	stats.Main = r.watch.record(Drawing)
	return err
}

// see finds what the camera sees, on all the workers.
func (r *Renderer) see(ctx context.Context, s *scene.Scene, f *Frame) error {
	if err := r.planner.chooseCameras(s, f); err != nil {
		return err
	}
	r.watch.start(Seeing)
	r.culler.Start(ctx, r.sight.Begin(visibility.Request{
		Scene: s, Bounds: r.culler.Bounds(), Camera: &r.planner.culled, Width: f.Width, Height: f.Height,
		Workers: r.pool.Size(), Hide: f.Disable&OptOcclusion == 0, Portable: r.poser.Portable,
	}))
	for r.culler.Next() { //revive:disable-line:empty-block
	}
	if err := r.culler.Wait(); err != nil {
		return err
	}
	r.sight.End()
	return nil
}

// listWork turns the plan into jobs.
func (r *Renderer) listWork(s *scene.Scene, f *Frame) {
	plan, cache, view := &r.planner.maps, &r.shadows.Cache, f.View.spec()
	r.shadows.Prepare(f.Quality.atlasSize(), r.planner.technique)
	if f.Disable&OptCache != 0 || view.allCasters {
		cache.Forget()
	}
	cache.Begin()
	r.work.reset(plan)
	for light := range plan.Lights {
		if maps := plan.Lights[light].Views; len(maps) > 0 && !view.data && (!view.oneLight || light == f.Light) {
			r.work.addMaps(maps, cache, r.culler.Changed(), r.lists.ForLight())
			if r.trees != nil {
				r.work.addRays(maps, r.lists.ForRays())
			}
		}
	}
	r.work.addPicture(r.lists.ForCamera(), &r.lighting)
	r.lighting.Source = r.planner.lighting(s, f)
	r.lists.Begin(drawlist.Frame{
		Scene: s, Camera: &r.planner.culled, Width: f.Width, Height: f.Height, Plan: plan,
		Candidates: r.sight.Instances[:], Visible: r.sight.Visible[:], Sight: r.planner.sight, Simplify: r.simplify,
		Jobs: r.work.jobs, Maps: r.work.mapsOf, AllCasters: r.planner.allCasters(),
	})
}

// upload sends what has changed in the scene, and gets ready to draw maps.
func (r *Renderer) upload(s *scene.Scene, f *Frame) error {
	defer r.watch.drew(jobs.NoJob, r.pool.Now())
	r.meter.start(f.Profile)
	changes, err := r.store.Follow(s)
	if err != nil {
		return err
	}
	f.Samples = r.driver.Samples(int32(r.format(f)), f.Samples)
	style := r.style(s, f)
	if r.trees != nil {
		r.trees.Begin(s, r.planner.eye.Transform.Position())
		style.RayCutouts = r.trees.CutOuts()
	}
	r.submitter.Begin(changes, style, f.Disable&OptInstancing == 0)
	r.meter.charge("upload")
	defer r.meter.charge("clear")
	return r.shadows.Begin(r.submitter, r.work.mapsOf)
}

// drawResult does the GL thread's part of a job.
func (r *Renderer) drawResult(result *cull.Result) error {
	switch p, list := r.work.purposes[result.Job], r.lists.List(result.Job); p.kind {
	case mapsJob:
		r.sendPoses(list)
		r.meter.charge("cull")
		defer r.watch.drew(result.Job, r.pool.Now())
		defer r.meter.chargeLight("maps", p.light)
		return r.shadows.Draw(r.submitter, r.planner.maps.Lights[p.light].Views, list)
	case raysJob:
		r.trees.Add(p.light, result.Views)
	case cameraJob:
		r.sendPoses(list)
	case tableJob:
	}
	return nil
}

// sendPoses sends the poses that a list needs, each run while the workers are posing the next.
func (r *Renderer) sendPoses(list *drawlist.List) {
	for first, poses := r.poser.Next(list); poses != nil; first, poses = r.poser.Next(list) {
		start := r.pool.Now()
		r.store.SendPoses(first, poses)
		r.watch.drew(jobs.NoJob, start)
	}
}

// sendTrees builds and sends what the exact filter traces, if that is the filter.
func (r *Renderer) sendTrees(ctx context.Context, s *scene.Scene) error {
	if r.meter.charge("cull"); r.trees == nil {
		return nil
	}
	defer r.meter.charge("trees")
	defer r.pool.Caller().Record(jobs.Tag(Culling), jobs.NoJob, r.pool.Now())
	if err := r.trees.Build(ctx, r.loan(), len(s.Lights())); err != nil {
		return err
	}
	r.lighting.SetDirectory(r.trees.Directory)
	return r.rays.Send(r.trees)
}

// count gathers what the stages of a finished frame have counted.
func (r *Renderer) count(stats *Stats) {
	drawn := r.shadows.Counts
	stats.ShadowViewsDrawn, stats.Casters, stats.StillCasters = drawn.Maps, drawn.Casters, drawn.StillCasters
	stats.ShadowViews, stats.LightsUnshadowed = r.work.maps, r.planner.maps.Unshadowed
	stats.DrawCalls, stats.CharactersPosed = r.submitter.Issued().Calls, r.poser.Posed()
	seen := &r.lists.List(r.work.job(cameraJob, -1)).Views[0]
	stats.ObjectsDrawn, stats.ObjectsHidden = seen.Count, len(seen.Hidden)
	stats.Triangles = r.submitter.Issued().Triangles
	stats.LightsVisible = len(r.lighting.Rows)
	if r.trees != nil {
		stats.CharactersUntraced = r.trees.Untraced()
	}
	stats.Timeline = r.watch.timeline(r.work.purposes)
	stats.Maps, stats.Costs = r.planner.maps.Views, r.meter.costs
}
