//go:build cgo

// Command ownrenderer draws a scene with plain OpenGL calls. Package shadow plans the sun's cascades, and package cull
// finds their casters on all cores.
package main

import (
	"context"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/examples/show"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

const atlasSize = 2048

type renderer struct {
	culler *cull.Culler
	plan   shadow.Plan
	device
}

func (r *renderer) draw(s *scene.Scene, c *show.Canvas) {
	ctx, width, height := context.Background(), c.Bounds.Dx(), c.Bounds.Dy()
	show.Must(0, r.culler.Advance(ctx, s, c.Time))
	camera := s.Cameras()[0]
	show.Must(0, r.plan.Update(s, camera, r.culler.Bounds(), shadow.Options{Width: width, Height: height,
		AtlasSize: atlasSize}))

	// One job for each cascade, and the last for the camera.
	cascades := r.plan.Lights[0].Views
	var jobs []cull.Job
	for _, v := range cascades {
		jobs = append(jobs, cull.Job{Views: []cull.View{{Planes: v.Casters, Casters: true}}})
	}
	jobs = append(jobs, cull.Job{Views: []cull.View{{Planes: r.plan.Frustum[:]}}})

	// Draw each map as its result arrives, while the others are still being culled.
	var seen cull.Found
	var toMaps [shadow.Cascades]mgl32.Mat4
	r.beginMaps()
	r.culler.Start(ctx, jobs)
	for r.culler.Next() {
		result := r.culler.Result()
		if result.Job == len(cascades) {
			seen = result.Views[0]
			continue
		}
		v := &cascades[result.Job]
		origin, clip := v.Clip()
		clip = clip.Mul4(mgl32.Translate3D(origin.Mul(-1).Elem()))
		gl.Viewport(int32(v.Tile.X), int32(v.Tile.Y), int32(v.Tile.Size), int32(v.Tile.Size))
		r.drawAll(s, result.Views[0], clip)

		// From clip space to the tile's part of the atlas, and to depths from 0 to 1.
		half := float32(v.Tile.Size) / 2 / atlasSize
		toMaps[v.Slot] = mgl32.Translate3D(float32(v.Tile.X)/atlasSize+half, float32(v.Tile.Y)/atlasSize+half, 0.5).
			Mul4(mgl32.Scale3D(half, half, 0.5)).Mul4(clip)
	}
	show.Must(0, r.culler.Wait())

	r.beginPicture(int32(width), int32(height), toMaps, r.plan.Splits, s.Lights()[0].Direction())
	r.drawAll(s, seen, camera.Projection(float32(width)/float32(height)).Mul4(camera.Transform.Mat4().Inv()))
	r.present(c.Framebuffer, int32(width), int32(height))
}

func (r *renderer) drawAll(s *scene.Scene, found cull.Found, clip mgl32.Mat4) {
	for _, id := range slices.Concat(found.Still, found.Moving) {
		r.drawInstance(s.SurfaceOf(id), clip)
	}
}

func main() {
	s := show.Field(mgl32.Vec3{3, 5, 22}, mgl32.Vec3{0, 0, 8})
	pillar := scene.Box(mgl32.Vec3{0.7, 3, 0.7}, scene.Matte(0.7, 0.45, 0.3))
	for i := range 100 {
		show.Must(s.Add(scene.Instance{Mesh: pillar, Transform: geom.Translate(float32(i%10*4-18), 1.5,
			float32(i/10*4-20))}))
	}
	r := &renderer{culler: cull.New(cull.Options{})}
	defer r.culler.Close()
	show.Main(func(c *show.Canvas) { r.draw(s, c) })
}
