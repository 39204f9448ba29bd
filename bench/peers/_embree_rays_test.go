package pathtracer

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
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// embree_rays.sh lays this file over internal/pathtracer. It times the tracer on one thread,
// and writes the same triangles and rays for embree_rays.cpp.

type peerRay struct {
	Origin    [3]float32
	Near      float32
	Direction [3]float32
	Far       float32
	Hit       float32 // the distance that we found, or -1
}

func newPeerRay(r rt.Ray) peerRay {
	return peerRay{spatial.Narrow(r.Origin), float32(r.Near), spatial.Narrow(r.Direction), float32(min(r.Far, 1e30)),
		-1}
}

func (p *peerRay) ray() rt.Ray {
	return newRay(spatial.Wide(p.Origin), spatial.Wide(p.Direction), float64(p.Near), float64(p.Far))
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
	t, err := Build(test.Context(), s, camera, width, height, nil)
	if err != nil {
		test.Fatal(err)
	}
	objects := t.tree.Instances
	build, bytes := time.Since(start), liveBytes()-before

	var meshes []*scene.Mesh
	number, unique, placed := map[*scene.Mesh]uint32{}, 0, 0
	for i := range objects {
		o := &objects[i]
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
		h := t.trace(primary[i].ray(), cameraRay)
		if h.Instance == nil {
			continue
		}
		p := h.point()
		for k := range t.lights {
			if toLight, distance, share := t.lights[k].from(p.position); share > 0 && p.plane.Dot(toLight) > 0 {
				lift := 1e-5 * (p.position.Length() + 1) // enough for float32
				shadow = append(shadow, newPeerRay(newRay(p.position.Add(p.plane.Scale(lift)), toLight, 0, distance)))
			}
		}
	}
	rate := func(rays []peerRay, why rayKind) float64 {
		best := math.Inf(1)
		for range 3 {
			start := cpuTime()
			for i := range rays {
				if h := t.trace(rays[i].ray(), why); h.Instance != nil {
					rays[i].Hit = float32(h.T)
				}
			}
			best = min(best, (cpuTime() - start).Seconds())
		}
		return float64(len(rays)) / best / 1e6
	}
	fmt.Printf(`{"peer":"shadowpass","objects":%d,"unique_triangles":%d,"placed_triangles":%d,"primary_rays":%d,`+
		`"shadow_rays":%d,"build_ms":%.1f,"mb":%.2f,"primary_mrays":%.2f,"shadow_mrays":%.2f}`+"\n",
		len(objects), unique, placed, len(primary), len(shadow), build.Seconds()*1e3, bytes/1e6,
		rate(primary, cameraRay), rate(shadow, occlusionRay))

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
	put(uint32(len(objects)))
	for _, o := range objects {
		put(number[o.Mesh], o.Transform.Mat4())
	}
	put(uint32(len(primary)), primary, uint32(len(shadow)), shadow)
	if err := out.Flush(); err != nil {
		test.Fatal(err)
	}
}
