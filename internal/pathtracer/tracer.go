// Package pathtracer draws the reference picture, on the CPU and in float64. Of the rasteriser's
// culling and shadow code it shares only the BVH, and a test holds its rays equal to brute
// force. Its result is the same on every run, and on any number of cores.
//
// There are two integrators. shade.go gives what the rasteriser aims at, and path.go lets light bounce.
// Both use the surfaces of surface.go and the lobes of brdf.go. picture.go runs the first, and progressive.go the
// second.
package pathtracer

import (
	"cmp"
	"context"
	"image"
	"math"
	"sync"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/model"
	"github.com/shadowpass/shadowpass/scene"
)

// A Tracer looks at a scene as it was when the tracer was made.
type Tracer struct {
	// Progress, if set, is told of each finished row of each picture, by one goroutine at a time.
	Progress func()

	*snapshot
	// Each goroutine has a tracer of its own.
	rays   rt.Tracer
	kind   rayKind    // of the ray on its way
	room   light      // for a point of a rectangle
	filter *rt.Filter // nil if nothing tints light
}

// A snapshot is the part of a tracer that never changes.
type snapshot struct {
	tree        *rt.Tree
	lights      []light
	sky         environment
	fog         fog
	environment scene.Environment // that those two come from
	filtered    bool
	toneMapper  scene.ToneMapper
	bloom       float32

	camera        scene.Camera
	eye           spatial.Transform
	width, height int
}

// Build takes a scene that has been advanced, and a resolved camera. It poses the characters and builds the trees
// on all cores. progress, if set, is told how far that is, by one goroutine at a time.
func Build(
	ctx context.Context, s *scene.Scene, camera scene.Camera, width, height int, progress func(done, total int),
) (_ *Tracer, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	t := &snapshot{
		camera: camera, eye: spatial.WideTransform(camera.Transform), width: width, height: height,
		sky: newEnvironment(s), fog: newFog(&s.Environment.Fog), environment: s.Environment,
		toneMapper: s.ToneMapper, bloom: s.Bloom,
	}
	slides := map[*image.NRGBA]*linear.Image{nil: nil}
	for i, l := range s.Lights() {
		if _, ok := slides[l.Texture]; !ok {
			slides[l.Texture] = pbr.NewSlide(l.Texture, pbr.SlideSize)
		}
		t.lights = append(t.lights, newLight(s, &s.Lights()[i], slides[l.Texture], &t.fog))
	}
	w := s.World()
	t.tree, err = w.BVH().Snapshot(ctx, func(id uint32) model.Instance { return t.thicken(w.Surface(id)) }, progress)
	for id := 0; err == nil && id < len(t.tree.Instances); id++ {
		if in := &t.tree.Instances[id]; in.Mesh != nil && w.Filters(in.ID) {
			in.Filters, t.filtered = true, true
		}
	}
	return t.fork(), err
}

// Camera returns the one that it looks through.
func (t *Tracer) Camera() *scene.Camera { return &t.camera }

// Resized returns a tracer for a picture of another size, which shares this one's trees.
func (t *Tracer) Resized(width, height int) *Tracer {
	other := *t.snapshot
	other.width, other.height = width, height
	return other.fork()
}

// view returns the ray through a point of the picture. Its t is depth.
func (t *Tracer) view(x, y float64) rt.Ray {
	c := &t.camera
	across := xyz((2*x-float64(t.width))/float64(t.height), 1-2*y/float64(t.height),
		0).Scale(c.HalfHeight(1))
	r := newRay(
		t.eye.Offset, t.eye.Vector(xyz(across.X, across.Y, -1)), float64(c.Near),
		cmp.Or(float64(c.Far), math.MaxFloat32),
	)
	if c.Height > 0 {
		r.Origin, r.Direction = t.eye.Point(across), t.eye.Vector(xyz(0, 0, -1))
	}
	return r
}

// eachPixel spreads the rows over all cores, until the context ends.
func (t *Tracer) eachPixel(ctx context.Context, do func(t *Tracer, x, y int)) error {
	var reporting sync.Mutex
	return jobs.ForWorkers(ctx, t.height, func() func(int) {
		own := t.fork()
		return func(y int) {
			for x := 0; x < t.width && ctx.Err() == nil; x++ {
				do(own, x, y)
			}
			if t.Progress != nil {
				reporting.Lock()
				defer reporting.Unlock()
				t.Progress()
			}
		}
	})
}
