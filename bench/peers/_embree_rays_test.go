package raytrace

// embree_rays.sh lays this file over internal/raytrace. It times the tracer on one thread,
// and writes the same triangles and rays for embree_rays.cpp.

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/scene"
)

type peerRay struct {
	Origin    [3]float32
	Near      float32
	Direction [3]float32
	Far       float32
	Hit       float32 // the distance that we found, or -1
}

func newPeerRay(r ray) peerRay {
	narrow := func(v vec) [3]float32 { return [3]float32{float32(v.x), float32(v.y), float32(v.z)} }
	return peerRay{narrow(r.origin), float32(r.near), narrow(r.direction), float32(min(r.far, 1e30)), -1}
}

func (p *peerRay) ray() ray {
	return ray{wide(p.Origin), wide(p.Direction), float64(p.Near), float64(p.Far)}
}

func liveBytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// cpuTime is the locked thread's, so that it holds on a busy machine.
func cpuTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t)
	return time.Duration(t.Nano())
}

func TestPeerRays(test *testing.T) {
	runtime.LockOSThread()
	const width, height = 640, 360
	stage, err := assets.Load(test.Context(), os.Getenv("SCENE"), assets.Options{NoImages: true})
	if err != nil {
		test.Fatal(err)
	}
	s := stage.Scene
	s.Advance(0)
	camera, err := s.Cameras()[0].Resolved()
	if err != nil {
		test.Fatal(err)
	}
	before, start := liveBytes(), time.Now() // it builds on all cores
	t := New(s, camera, width, height)
	build, bytes := time.Since(start), liveBytes()-before

	var meshes []*scene.Mesh
	number, unique, placed := map[*scene.Mesh]uint32{}, 0, 0
	for i := range t.objects {
		o := &t.objects[i]
		if _, ok := number[o.Mesh]; !ok {
			number[o.Mesh], meshes, unique = uint32(len(meshes)), append(meshes, o.Mesh), unique+len(o.Mesh.Indices)/3
		}
		// Both sides then answer the same question.
		o.Mesh.Material.DoubleSided, o.Mesh.Material.Alpha, o.NoCast = true, scene.Opaque, false
		placed += len(o.Mesh.Indices) / 3
	}
	var primary, shadow []peerRay
	for i := range width * height {
		primary = append(primary, newPeerRay(t.view(float64(i%width)+0.5, float64(i/width)+0.5)))
		h := t.trace(primary[i].ray(), seeing)
		if h.object == nil {
			continue
		}
		p := h.point()
		for k := range t.lights {
			if toLight, distance, share := t.lights[k].from(p.position); share > 0 && p.plane.dot(toLight) > 0 {
				lift := 1e-5 * (p.position.length() + 1) // enough for float32
				shadow = append(shadow, newPeerRay(ray{p.position.add(p.plane.scale(lift)), toLight, 0, distance}))
			}
		}
	}
	rate := func(rays []peerRay, why purpose) float64 {
		best := math.Inf(1)
		for range 3 {
			start := cpuTime()
			for i := range rays {
				if h := t.trace(rays[i].ray(), why); h.object != nil {
					rays[i].Hit = float32(h.t)
				}
			}
			best = min(best, (cpuTime() - start).Seconds())
		}
		return float64(len(rays)) / best / 1e6
	}
	fmt.Printf(`{"peer":"shadowpass","objects":%d,"unique_triangles":%d,"placed_triangles":%d,"primary_rays":%d,`+
		`"shadow_rays":%d,"build_ms":%.1f,"mb":%.2f,"primary_mrays":%.2f,"shadow_mrays":%.2f}`+"\n",
		len(t.objects), unique, placed, len(primary), len(shadow), build.Seconds()*1e3, bytes/1e6,
		rate(primary, seeing), rate(shadow, blocking))

	file, err := os.Create(os.Getenv("DUMP"))
	if err != nil {
		test.Fatal(err)
	}
	out := bufio.NewWriter(file)
	put := func(values ...any) {
		for _, v := range values {
			if err := binary.Write(out, binary.LittleEndian, v); err != nil {
				test.Fatal(err)
			}
		}
	}
	put(uint32(len(meshes)))
	for _, m := range meshes {
		put(uint32(len(m.Positions)), m.Positions, uint32(len(m.Indices)), m.Indices)
	}
	put(uint32(len(t.objects)))
	for _, o := range t.objects {
		put(number[o.Mesh], o.Transform.Mat4())
	}
	put(uint32(len(primary)), primary, uint32(len(shadow)), shadow)
	if err := out.Flush(); err != nil {
		test.Fatal(err)
	}
}
