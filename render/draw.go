//go:build cgo

package render

import (
	"cmp"
	"context"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
)

// draw is one frame.
//
//	GL thread   advance ─ see ─ plan ─ upload ─ light 0 ─ draw 0 ─ draw 1 … draw n ─ probes ─ passes
//	workers     (share both)         └ the camera and lights 1…n: cull, batch, pose
//	                                     each result ──── channel ────▶ GL thread
func (r *Renderer) draw(ctx context.Context, f *Frame, stats *Stats) error {
	r.watch.start(Advancing)
	if err := r.resident.culler.Advance(ctx, r.resident.scene, f.Time); err != nil {
		return err
	}
	stats.Advance = r.watch.record(Advancing)

	for _, v := range r.views {
		v.shadows.Cache.Note(r.resident.culler.Changed())
	}
	return r.views[0].draw(ctx, r.resident, f, stats)
}

// draw is the rest of that diagram, for one view.
func (v *view) draw(ctx context.Context, r *resident, f *Frame, stats *Stats) error {
	if err := v.see(ctx, r, f); err != nil {
		return err
	}
	stats.See = v.watch.lap()

	if err := v.planner.plan(r.scene, r.culler.Bounds(), &v.sight, f); err != nil {
		return err
	}
	v.listWork(r, f)
	stats.Plan = stats.See + v.watch.record(Planning)

	v.watch.start(Culling)
	r.culler.Start(ctx, v.work.jobs)
	if err := v.upload(r, f); err != nil { // while the workers cull
		return err
	}
	for r.culler.Next() {
		if err := v.drawResult(r, r.culler.Result()); err != nil {
			return err
		}
	}
	if err := cmp.Or(r.culler.Wait(), v.shadows.Flush(v.submitter)); err != nil {
		return err
	}
	v.shadows.End(v.submitter)
	if err := cmp.Or(v.drawTints(r), v.sendTrees(ctx, r)); err != nil {
		return err
	}
	stats.Shadows = v.watch.lap()
	stats.ShadowDrawCalls, stats.ShadowTriangles = v.submitter.Issued().Calls, v.submitter.Issued().Triangles

	if err := v.bounce(ctx, r, f, stats); err != nil {
		return err
	}
	stats.Bounce = v.watch.lap()
	err := v.drawPicture(r, f)
	stats.Main = v.watch.record(Drawing)
	return err
}

// see finds what the camera sees, on all the workers.
func (v *view) see(ctx context.Context, r *resident, f *Frame) error {
	if err := v.planner.chooseCameras(r.scene, f); err != nil {
		return err
	}
	v.watch.start(Seeing)
	r.culler.Start(ctx, v.sight.Begin(visibility.Request{
		Scene: r.scene, Bounds: r.culler.Bounds(), Camera: &v.planner.culled, Width: f.Width, Height: f.Height,
		Workers: v.pool.Size(), Hide: v.hiding.begin(f, v.frame.Bounced), Portable: v.poser.Portable,
	}))
	for r.culler.Next() { //revive:disable-line:empty-block
	}
	if err := r.culler.Wait(); err != nil {
		return err
	}
	v.sight.End()
	return nil
}

// listWork turns the plan into jobs.
func (v *view) listWork(r *resident, f *Frame) {
	plan, cache, shown := &v.planner.maps, &v.shadows.Cache, f.View.spec()
	v.shadows.Plan(plan)
	v.work.reset(plan)
	for light := range plan.Lights {
		if maps := plan.Lights[light].Views; len(maps) > 0 && shown.needsMaps(light == f.Light) {
			v.shadows.Borrow(maps)
			v.work.addMaps(maps, cache.Search(&plan.Lights[light], r.scene.Lights()[light].Movable), v.lists.ForLight())
			if r.trees != nil {
				v.work.addRays(maps, v.lists.ForRays())
			}
		}
	}
	v.work.addPicture(v.lists.ForCamera(), &v.lighting)
	v.lighting.Source = v.planner.lighting(r.scene, f)
	v.lists.Begin(drawlist.Frame{
		Scene: r.scene, Camera: &v.planner.culled, Width: f.Width, Height: f.Height, Plan: plan,
		Candidates: v.sight.Instances[:], Visible: v.sight.Visible[:], Sight: v.planner.sight,
		Simplify: v.drawnAs.simplify,
		Searches: v.work.searches, Maps: v.work.mapsOf, AllCasters: v.planner.allCasters(),
	})
}

// upload sends what has changed in the scene, and gets ready to draw maps.
func (v *view) upload(r *resident, f *Frame) error {
	defer v.watch.drew(jobs.NoJob, v.pool.Now())
	v.meter.start(f.Profile)
	changes, err := v.store.Follow(r.scene)
	if err != nil {
		return err
	}
	style := v.schedule(r, f)
	if r.trees != nil {
		r.trees.Begin(r.scene, v.planner.eye.Transform.Position())
		style.RayCutouts = r.trees.CutOuts()
	}
	v.submitter.Begin(changes, style, f.Disable&OptInstancing == 0, r.scene.Time())
	v.meter.charge("upload")
	defer v.meter.charge("clear")
	return v.shadows.Begin(v.submitter, v.work.maps > 0)
}

// drawResult does the GL thread's part of a job.
func (v *view) drawResult(r *resident, result *cull.Result) error {
	p, list := v.work.purposes[result.Job], v.lists.List(result.Job)
	if p.kind != tableJob {
		v.hiding.spared += list.Spared
	}
	switch p.kind {
	case mapsJob:
		v.sendPoses(list)
		v.meter.charge("cull")
		defer v.watch.drew(result.Job, v.pool.Now())
		defer v.meter.chargeLight("maps", p.light)
		if err := v.shadows.Draw(v.submitter, v.planner.maps.Lights[p.light].Views, list); err != nil || !v.meter.on {
			return err
		}
		return v.shadows.Flush(v.submitter) // so that each light is charged for its own
	case raysJob:
		r.trees.Add(p.light, result.Views)
	case cameraJob:
		v.sendPoses(list)
	case tableJob:
	}
	return nil
}

// drawTints draws the glass and the blended surfaces into each map that has some, if that has changed.
func (v *view) drawTints(r *resident) error {
	if !v.submitter.Style().TintedShadows {
		return nil
	}
	v.meter.charge("cull")
	defer v.meter.charge("tints")
	for job, maps := range v.work.mapsOf {
		for i := 0; i < len(maps) && v.work.purposes[job].kind == mapsJob; i++ {
			m := &maps[i]
			ids, digest := r.filters.Find(m.Volume)
			if len(ids) == 0 {
				continue
			}
			v.lighting.SetTinted(m.Light, m.Slot)
			if v.shadows.NeedsTint(m, digest) {
				list := v.lists.InOrder(ids)
				v.sendPoses(list)
				if err := v.shadows.DrawTint(v.submitter, m, list); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// sendPoses sends the poses that a list needs, each run while the workers are posing the next.
func (v *view) sendPoses(list *drawlist.List) {
	for first, poses := v.poser.Next(list); poses != nil; first, poses = v.poser.Next(list) {
		start := v.pool.Now()
		v.store.SendPoses(first, poses)
		v.watch.drew(jobs.NoJob, start)
	}
}

// sendTrees builds and sends what the exact filter traces, if that is the filter.
func (v *view) sendTrees(ctx context.Context, r *resident) error {
	v.meter.charge("cull")
	if r.trees == nil {
		return nil
	}
	defer v.meter.charge("trees")
	defer v.pool.Caller().Record(jobs.Tag(Culling), jobs.NoJob, v.pool.Now())
	if err := r.trees.Build(ctx, r.loan(), len(r.scene.Lights())); err != nil {
		return err
	}
	v.lighting.SetDirectory(r.trees.Directory)
	return r.rays.Send(&v.driver, r.trees)
}

// count gathers what the stages of a finished frame have counted.
func (v *view) count(r *resident, stats *Stats) {
	drawn := v.shadows.Counts
	stats.ShadowViewsDrawn, stats.Casters, stats.StillCasters = drawn.Maps, drawn.Casters, drawn.StillCasters
	stats.ShadowViews, stats.LightsUnshadowed = v.work.maps, v.planner.maps.Unshadowed
	stats.DrawCalls, stats.CharactersPosed = v.submitter.Issued().Calls, v.poser.Posed()
	seen := v.lists.List(v.work.job(cameraJob, -1))
	stats.ObjectsDrawn, stats.ObjectsHidden = seen.Count, len(seen.Hidden)
	stats.Triangles = v.submitter.Issued().Triangles
	v.hiding.end(stats, v.planner.hiddenMaps, v.sight.Edges)
	stats.LightsVisible, stats.Animated = len(v.lighting.Rows), v.submitter.Timed
	if r.trees != nil {
		stats.CharactersUntraced = r.trees.Untraced()
	}
	stats.Timeline = v.watch.timeline(v.work.purposes)
	stats.Maps, stats.Costs = v.planner.maps.Views, v.meter.costs
}
