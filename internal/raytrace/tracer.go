// Package raytrace draws the reference picture, on the CPU and in float64. Of the rasteriser's
// culling and shadow code it shares only the builder of trees, and a test holds its rays equal to brute
// force. Its result is the same on every run.
package raytrace

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/bvh"
	"github.com/shadowpass/shadowpass/internal/srgb"
	"github.com/shadowpass/shadowpass/scene"
)

// A Tracer looks at a scene as it was when the tracer was made.
type Tracer struct {
	// Progress, if set, is told of each finished row of each picture, by one goroutine at a time.
	Progress func()

	objects []object
	top     *tree
	lights  []light
	sky     sky
	decode  [256]float64 // sRGB

	camera        scene.Camera
	eye           transform
	width, height int
}

type object struct {
	scene.Instance
	triangles        *tree
	toWorld, toLocal transform
}

// New takes a scene that has been advanced, and a resolved camera.
func New(s *scene.Scene, camera scene.Camera, width, height int) *Tracer {
	t := &Tracer{camera: camera, eye: widen(camera.Transform), width: width, height: height, sky: newSky(s)}
	for i := range t.decode {
		t.decode[i] = srgb.Decode(float64(i) / 255)
	}
	for i := range s.Lights() {
		t.lights = append(t.lights, newLight(s, &s.Lights()[i]))
	}
	trees := map[*scene.Mesh]*tree{}
	var boxes []bvh.Item
	for in := range s.Surfaces() {
		o := object{Instance: in, toWorld: widen(in.Transform)}
		if o.toWorld.determinant() == 0 {
			o.flatten()
		}
		if trees[o.Mesh] == nil {
			trees[o.Mesh] = newTree(bvh.Triangles(o.Mesh.Positions, o.Mesh.Indices))
		}
		o.triangles, o.toLocal = trees[o.Mesh], o.toWorld.inverse()
		var box geom.Box
		o.Transform.Box(&box, &o.triangles.nodes[0].Bounds)
		t.objects = append(t.objects, o)
		boxes = append(boxes, bvh.Item{Bounds: box.Padded(1e-6 * (box.Min.Len() + box.Max.Len())),
			ID: uint32(len(boxes))})
	}
	t.top = newTree(boxes)
	return t
}

// flatten bakes in a transform that has no inverse, such as one that squashes a box to a sheet.
func (o *object) flatten() {
	m := *o.Mesh
	m.Positions, m.Normals, m.Tangents = slices.Clone(m.Positions), nil, nil
	for i, p := range m.Positions {
		m.Positions[i] = o.Transform.Point(p)
	}
	o.Mesh, o.Transform, o.toWorld = &m, geom.Identity(), widen(geom.Identity())
}

// A hit is a point on a triangle.
type hit struct {
	object  *object
	number  uint32 // of the object
	corners [3]uint32
	weights vec
	t       float64
	front   bool
}

// A purpose says which surfaces a ray can hit.
type purpose uint8

const (
	seeing   purpose = iota // those that the picture shows
	probing                 // those that a mask shows: the ones of these that block light
	blocking                // any that blocks light
)

// trace returns the nearest hit, or for blocking any. Of two at one distance, the later object wins.
func (t *Tracer) trace(r ray, why purpose) (best hit) {
	t.top.walk(&r, func(number uint32) bool {
		o := &t.objects[number]
		if why == blocking && o.NoCast {
			return true
		}
		local := ray{o.toLocal.point(r.origin), o.toLocal.vector(r.direction), r.near, r.far}
		m := o.Mesh
		var s shear
		return o.triangles.walk(&local, func(triangle uint32) bool {
			if s.scale == 0 {
				s = newShear(&local)
			}
			h := hit{object: o, number: number, corners: [3]uint32(m.Indices[3*triangle:])}
			if !s.intersect(m.Positions, &h) || h.t <= local.near || h.t > local.far ||
				h.t == local.far && number < best.number {
				return true
			}
			if !t.stops(&h, why) {
				return true
			}
			best, local.far, r.far = h, h.t, h.t
			return why != blocking
		})
	})
	return best
}

func (t *Tracer) stops(h *hit, why purpose) bool {
	m := h.object.Mesh.Material
	if why != blocking && !h.front && !m.DoubleSided {
		return false
	}
	if m.Alpha == scene.Opaque || m.Alpha == scene.Blend && why == seeing {
		return true
	}
	_, alpha := t.baseColor(h)
	return alpha >= float64(m.ShadowCutoff())
}

// A shear turns a ray into the Z axis. Two triangles then compute their shared edge from the
// same numbers, so no ray slips between them (Woop, Benthin and Wald, 2013).
type shear struct {
	origin        [3]float64
	x, y, z       int
	sx, sy, scale float64
}

func newShear(r *ray) shear {
	d, s := r.direction.array(), shear{origin: r.origin.array()}
	for k := range d {
		if math.Abs(d[k]) > math.Abs(d[s.z]) {
			s.z = k
		}
	}
	s.x, s.y = (s.z+1)%3, (s.z+2)%3
	if d[s.z] < 0 {
		s.x, s.y = s.y, s.x
	}
	s.sx, s.sy, s.scale = d[s.x]/d[s.z], d[s.y]/d[s.z], 1/d[s.z]
	return s
}

func (s *shear) apply(p *mgl32.Vec3) vec {
	z := float64(p[s.z]) - s.origin[s.z]
	return vec{float64(p[s.x]) - s.origin[s.x] - float64(s.sx*z), float64(p[s.y]) - s.origin[s.y] - float64(s.sy*z), z}
}

func (s *shear) intersect(positions []mgl32.Vec3, h *hit) bool {
	a, b, c := s.apply(&positions[h.corners[0]]), s.apply(&positions[h.corners[1]]), s.apply(&positions[h.corners[2]])
	// The conversions forbid fused multiply-adds, which would round the two sides of an edge differently.
	u, v, w := float64(c.x*b.y)-float64(c.y*b.x), float64(a.x*c.y)-float64(a.y*c.x), float64(b.x*a.y)-float64(b.y*a.x)
	area := u + v + w
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) || area == 0 {
		return false
	}
	h.weights, h.front = vec{u, v, w}.scale(1/area), area > 0
	h.t = h.weights.dot(vec{a.z, b.z, c.z}) * s.scale
	return true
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

// eachPixel spreads the rows over all cores.
func (t *Tracer) eachPixel(ctx context.Context, do func(x, y int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	var reporting sync.Mutex
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for y := int(next.Add(1)) - 1; y < t.height && ctx.Err() == nil; y = int(next.Add(1)) - 1 {
				for x := range t.width {
					do(x, y)
				}
				if t.Progress != nil {
					reporting.Lock()
					t.Progress()
					reporting.Unlock()
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}
