// Package pathtracer draws the reference picture, on the CPU and in float64. Of the rasteriser's
// culling and shadow code it shares only the builder of trees, and a test holds its rays equal to brute
// force. Its result is the same on every run, and on any number of cores.
//
// There are two integrators. shade.go gives what the rasteriser aims at, and path.go lets light bounce.
// Both use the surfaces of surface.go and the lobes of brdf.go, and picture.go is their film.
package pathtracer

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A Tracer looks at a scene as it was when the tracer was made.
type Tracer struct {
	// Progress, if set, is told of each finished row of each picture, by one goroutine at a time.
	Progress func()

	*snapshot
	// Each goroutine works on a copy of the tracer, and so has its own of these.
	search     search
	top, inner rt.Traversal
}

// A snapshot is the part of a tracer that never changes.
type snapshot struct {
	forest
	lights []light
	sky    environment
	decode [256]float64 // sRGB

	camera        scene.Camera
	eye           transform
	width, height int
}

// Build takes a scene that has been advanced, and a resolved camera. It poses the characters and builds the trees
// on all cores. progress, if set, is told how far that is, by one goroutine at a time.
func Build(
	ctx context.Context, s *scene.Scene, camera scene.Camera, width, height int, progress func(done, total int),
) (t *Tracer, err error) {
	if err := s.Check(world.Only{}); err != nil {
		return nil, err
	}
	t = &Tracer{snapshot: &snapshot{
		camera: camera, eye: widen(camera.Transform), width: width, height: height,
		sky: newEnvironment(s),
	}}
	for i := range t.decode {
		t.decode[i] = pbr.DecodeSRGB(float64(i) / 255)
	}
	for i := range s.Lights() {
		t.lights = append(t.lights, newLight(s, &s.Lights()[i]))
	}
	t.center = t.eye.offset
	defer jobs.Recover(&err)
	return t, t.plant(ctx, s, t.thicken, progress)
}

// Resized returns a tracer for a picture of another size, which shares this one's trees.
func (t *Tracer) Resized(width, height int) *Tracer {
	other := *t.snapshot
	other.width, other.height = width, height
	return &Tracer{snapshot: &other}
}

// view returns the ray through a point of the picture. Its t is depth.
func (t *Tracer) view(x, y float64) ray {
	c := &t.camera
	across := vec{(2*x - float64(t.width)) / float64(t.height), 1 - 2*y/float64(t.height), 0}.scale(c.HalfHeight(1))
	r := ray{
		t.eye.offset, t.eye.vector(vec{across.x, across.y, -1}), float64(c.Near),
		cmp.Or(float64(c.Far), math.MaxFloat32),
	}
	if c.Height > 0 {
		r.origin, r.direction = t.eye.point(across), t.eye.vector(vec{0, 0, -1})
	}
	return r
}

// share runs jobs on all cores, until the context ends. start makes each goroutine's way of doing one. finished,
// if set, is told of each, by one goroutine at a time.
func share(ctx context.Context, count int, finished func(), start func() (do func(job int))) error {
	var reporting sync.Mutex
	return jobs.ForWorkers(ctx, count, func() func(int) {
		do := start()
		return func(job int) {
			if do(job); finished != nil {
				reporting.Lock()
				defer reporting.Unlock()
				finished()
			}
		}
	})
}

// eachPixel spreads the rows over all cores.
func (t *Tracer) eachPixel(ctx context.Context, do func(t *Tracer, x, y int)) error {
	return share(ctx, t.height, t.Progress, func() func(int) {
		own := new(*t)
		return func(y int) {
			for x := 0; x < t.width && ctx.Err() == nil; x++ {
				do(own, x, y)
			}
		}
	})
}
