//go:build cgo

package render_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// BenchmarkStreaming replaces 100 objects and one mesh in every frame, and reports the median and the worst frame, with
// the edits. As in a window, frames do not wait for bounced light.
//
//	GALLIUM_NOOP=1 GALLIUM_THREAD=0 go test ./render -run '^$' -bench Streaming -benchtime 3000x
func BenchmarkStreaming(b *testing.B) {
	for _, ambient := range []render.Ambient{render.AmbientFlat, render.AmbientBounced} {
		b.Run(ambient.String()+"/anywhere", func(b *testing.B) { stream(b, ambient, 200_000, 5000, false) })
		b.Run(ambient.String()+"/ahead", func(b *testing.B) { stream(b, ambient, 200_000, 5000, true) })
		b.Run(ambient.String()+"/million", func(b *testing.B) { stream(b, ambient, 1_000_000, 50_000, false) })
	}
}

// A streamer is a square of objects, one to 16 m². If it travels, the oldest go and the new ones come at the far edge.
type streamer struct {
	*testing.B
	scene.Scene
	random  *rand.Rand
	side    float32
	travels bool
	added   int
	meshes  []*scene.Mesh
	objects []scene.Handle
}

func (s *streamer) check(h scene.Handle, err error) scene.Handle {
	if err != nil {
		s.Fatal(err)
	}
	return h
}

func (s *streamer) newMesh() *scene.Mesh {
	profile := []mgl32.Vec2{{0.5, 0}, {0.2 + s.random.Float32(), 1}, {0, 2}}
	return scene.Lathe(profile, 3+s.random.IntN(8), scene.Matte(s.random.Float32(), 0.5, 0.5))
}

// front is where the next object goes, if it travels.
func (s *streamer) front() float32 { return -16 * float32(s.added) / s.side }

func (s *streamer) place(m *scene.Mesh) scene.Handle {
	z := -s.side * s.random.Float32()
	if s.added++; s.travels {
		z = s.front()
	}
	return s.check(s.Add(scene.Instance{Mesh: m, Transform: geom.Translate(s.side*(s.random.Float32()-0.5), 0, z)}))
}

func stream(b *testing.B, ambient render.Ambient, objects, meshes int, travels bool) {
	b.Helper()
	r, err := render.NewHeadless(render.Options{})
	if err != nil {
		b.Skip(err)
	}
	defer r.Close()
	s := &streamer{B: b, random: rand.New(rand.NewPCG(1, 2)), side: 4, travels: travels}
	for s.side*s.side < 16*float32(objects) {
		s.side++
	}
	for range meshes {
		s.meshes = append(s.meshes, s.newMesh())
	}
	for i := range objects {
		s.objects = append(s.objects, s.place(s.meshes[i%meshes]))
	}
	s.check(s.AddLight(scene.Light{Transform: geom.LookAt(mgl32.Vec3{1, 2, 1}, mgl32.Vec3{}), Intensity: 3}))
	swapped := s.place(s.newMesh())
	frame := func(k int) time.Duration {
		start := time.Now()
		for i := range 100 {
			at := s.random.IntN(objects)
			if travels {
				at = (100*k + i) % objects
			}
			s.check(scene.Handle{}, s.Remove(s.objects[at]))
			s.objects[at] = s.place(s.meshes[at%meshes])
		}
		s.check(scene.Handle{}, s.Remove(swapped))
		swapped = s.place(s.newMesh())
		at := mgl32.Vec3{0, 40, -s.side / 2}
		if travels {
			at[2] = s.front() + s.side/2
		}
		eye := scene.Camera{Transform: geom.LookAt(at, at.Add(mgl32.Vec3{0, -1, -2})), Far: 200}
		f := render.Frame{Eye: &eye, Cull: cull.Serial, Ambient: ambient, Wait: render.WaitNever}
		_, err := r.Draw(b.Context(), &s.Scene, f)
		s.check(scene.Handle{}, err)
		r.Finish()
		return time.Since(start)
	}
	const warmUp = 10
	for k := range warmUp {
		frame(k)
	}
	var times []time.Duration
	for b.Loop() {
		times = append(times, frame(warmUp+len(times)))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*999/1000].Seconds()*1000, "p99.9-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}
