package probes

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

func TestTheGridsNest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		p, level := xyz(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Scale(50), random.Int32N(12)-6
		parent, found := keyAt(p, level), false
		for i := range 8 {
			found = found || parent.child(i) == keyAt(p, level-1)
		}
		bounds := parent.bounds(0)
		if near, _ := bounds.distances(p); !found || near > 0 {
			t.Fatalf("%v is not in a child of %v", p, parent)
		}
	}
}

func TestSectorsHaveEqualAreasAndHoldTheirMiddles(t *testing.T) {
	var counts [skyCount]float64
	const each = 2000
	for i := range skyCount * each {
		u, v := r2(i, 0)
		sin, cos := math.Sincos(2 * math.Pi * u)
		radius := 2 * math.Sqrt(v*(1-v))
		counts[sectorOf(xyz(radius*cos, radius*sin, 1-2*v), skySide)]++
	}
	if least, most := slices.Min(counts[:]), slices.Max(counts[:]); least < 0.98*each || most > 1.02*each {
		t.Errorf("sectors get from %v to %v directions", least, most)
	}
	d := tables()
	for i, ray := range &d.rays {
		if sectorOf(ray, raySide) != i || sectorOf(ray, skySide) != int(d.skyOf[i]) {
			t.Errorf("ray %d is in another's square", i)
		}
		for _, k := range d.adjacent[i] {
			if ray.Dot(d.rays[k]) < 0.95 {
				t.Errorf("rays %d and %d are not adjacent", i, k)
			}
		}
	}
}

func TestBothKernelsSumClampedCosines(t *testing.T) {
	random, d := rand.New(rand.NewPCG(3, 4)), tables()
	terms := make([]term, 37)
	for i := range terms {
		terms[i] = term{spatial.XYZ(random.Float32(), random.Float32(), random.Float32()),
			random.Uint32N(linkSide * linkSide)}
	}
	for _, portable := range []bool{false, true} {
		var sums irradiance
		sums.add(terms[:20], d, portable)
		sums.add(terms[20:], d, portable)
		for _, n := range &d.normals {
			var want rgb
			for _, one := range terms {
				want = want.Add(one.light.Scale(2 * max(n.direction.Dot(narrow(middleOf(int(one.lobe), linkSide))), 0)))
			}
			if got := spatial.XYZ(n.of(&sums[0]), n.of(&sums[1]), n.of(&sums[2])); got.Sub(want).Length() > 1e-4 {
				t.Fatalf("portable %v, normal %v: got %v, want %v", portable, n.direction, got, want)
			}
		}
	}
}

func TestLengthsAreRoundedUpALittle(t *testing.T) {
	for length := 0.1; length < 1e6; length *= 1.03 {
		if got := decodeLength(encodeLength(length, 0.5), 0.5); got < length || got > 1.13*length {
			t.Fatalf("%v became %v", length, got)
		}
	}
}

// street returns a long row of boxes on a ground, under a sun.
func street(tb testing.TB) *scene.Scene {
	tb.Helper()
	s, grey := &scene.Scene{Environment: scene.Daylight()}, scene.Matte(0.6, 0.6, 0.6)
	_, err := s.Add(scene.Instance{Mesh: scene.Plane(400, 30, grey)})
	house := scene.Box(mgl32.Vec3{3, 4, 3}, grey)
	for i := 0; i < 80 && err == nil; i++ {
		_, err = s.Add(scene.Instance{Mesh: house, Transform: geom.Translate(float32(5*i-200), 2, -4)})
	}
	if err == nil {
		_, err = s.AddLight(scene.Light{Transform: geom.LookAt(mgl32.Vec3{1, 2, 1}, mgl32.Vec3{})})
	}
	if err != nil {
		tb.Fatal(err)
	}
	s.Advance(0)
	return s
}

func update(tb testing.TB, f *Field, s *scene.Scene, c scene.Camera) {
	tb.Helper()
	pool := jobs.New(nil)
	defer pool.Close()
	var plan shadow.Plan
	c, err := c.Resolved()
	if err = cmp.Or(err, plan.Update(s, c, s.Bounds(), shadow.Options{})); err == nil {
		r := Request{Eye: c.Transform, Resolution: ResolutionFor(&c, 7), Frustum: plan.Frustum, Bounds: s.Bounds()}
		_, err = f.Update(tb.Context(), jobs.Loan{Pool: pool}, s, &r, nil)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func TestALongWalkKeepsFewProbesAndEndsAsAFreshFieldDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("it traces many probes")
	}
	s, walked, fresh := street(t), New(), New()
	var c scene.Camera
	traced := 0
	for x := float32(-190); x < 70; x += 10 {
		c.Transform = geom.LookAt(mgl32.Vec3{x, 1.7, 0}, mgl32.Vec3{x + 1, 1, -4})
		update(t, walked, s, c)
		traced += walked.result.Traced
	}
	if kept := len(walked.selector.probes); kept >= traced {
		t.Errorf("it keeps %d of %d probes", kept, traced)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	update(t, fresh, s, c)
	if count := differing(walked, fresh); count > 0 {
		t.Errorf("%d probes differ", count)
	}
}

// differing counts the probes that one field wants, and for which another has no tile or a different one.
func differing(got, want *Field) (count int) {
	for _, p := range want.selector.wantedProbes {
		other := got.selector.probes[p.key]
		for y := range TileSide {
			if other == nil || !slices.Equal(want.atlas.row(p.slot, y), got.atlas.row(other.slot, y)) {
				count++
				break
			}
		}
	}
	return count
}

// A lazy field queues the edits of several frames, and any field sees all the edits of one frame at once.
func TestEditsThatArriveTogetherGiveTheLightOfAFreshField(t *testing.T) {
	put := func(h scene.Handle, err error) scene.Handle {
		if err != nil {
			t.Fatal(err)
		}
		return h
	}
	s, cube := &scene.Scene{Environment: scene.Daylight()}, mgl32.Vec3{1, 1, 1}
	add := func(m *scene.Mesh, x, y float32) scene.Handle {
		return put(s.Add(scene.Instance{Mesh: m, Transform: geom.Translate(x, y, 0)}))
	}
	lampAt := func(x float32) scene.Light {
		return scene.Light{Kind: scene.Point, Intensity: 1, Range: 0.8, Transform: geom.Translate(x, 0.3, 1)}
	}
	clearGlass, paint := scene.Matte(1, 1, 1), scene.Matte(1, 1, 1)
	clearGlass.Transmission, clearGlass.DoubleSided, paint.Unlit = 1, true, true
	ground, crate := add(scene.Plane(5, 3, scene.Matte(0.6, 0.6, 0.6)), 0, 0), scene.Box(cube, scene.Matte(1, 1, 1))
	glass, sign := add(scene.Plane(1, 1, clearGlass), 0, 1), add(scene.Box(cube, paint), -1.5, 0.5)
	put(s.AddLight(scene.Light{Transform: geom.LookAt(mgl32.Vec3{1, 4, 1}, mgl32.Vec3{})}))
	lamp := put(s.AddLight(lampAt(-2)))
	var box scene.Handle
	addBox := func() error { box = add(crate, 1.5, 0.5); return nil }
	removeBox := func() error { return s.Remove(box) }
	tint := func(h scene.Handle, r, g, b float32) func() error {
		return func() error { return s.SetTint(h, mgl32.Vec3{r, g, b}) }
	}
	moveLamp := func(x float32) func() error { return func() error { return s.SetLight(lamp, lampAt(x)) } }

	camera := scene.Camera{Transform: geom.LookAt(mgl32.Vec3{0, 4, 6}, mgl32.Vec3{})}
	f, before := New(), New()
	s.Advance(0)
	update(t, f, s, camera)
	update(t, before, s, camera)
	for _, c := range []struct {
		name  string
		edits []func() error
	}{
		{"a lamp that leaves what it lit", []func() error{moveLamp(2)}},
		{"a tint and a moved lamp", []func() error{tint(ground, 1, 0.2, 0.2), moveLamp(1.9)}},
		{"tinted glass", []func() error{tint(glass, 0.1, 1, 0.1)}},
		{"two tints of an unlit box", []func() error{tint(sign, 1, 0, 0), tint(sign, 0, 0, 1)}},
		{"a box that comes, goes and comes", []func() error{addBox, removeBox, addBox}},
		{"a box that goes, comes and goes", []func() error{removeBox, addBox, removeBox}},
	} {
		for _, edit := range c.edits {
			put(scene.Handle{}, edit())
			s.Advance(0)
			f.follower.follow(s.World())
		}
		fresh := New()
		update(t, f, s, camera)
		update(t, fresh, s, camera)
		if stale, changed := differing(f, fresh), differing(before, fresh); stale > 0 || changed == 0 {
			t.Errorf("%s: %d probes differ from a fresh field's, and the edits changed %d", c.name, stale, changed)
		}
		before = fresh
	}
}

func TestEditsThatNeverStopLeaveTheFramesTimeToChooseProbes(t *testing.T) {
	s, f := street(t), New()
	f.background.ctx = t.Context()
	edit := func() {
		if _, err := s.Add(scene.Instance{Mesh: scene.Box(mgl32.Vec3{1, 1, 1}, scene.Matte(1, 1, 1))}); err != nil {
			t.Fatal(err)
		}
		s.Advance(0)
		f.follower.follow(s.World())
	}
	edit()
	for steps, more := 0, true; more; steps++ {
		f.lock()
		var err error
		more, err = f.workOnce()
		f.mutex.Unlock()
		if err != nil || steps > 10 {
			t.Fatalf("it is still building after %d steps with no frame: %v", steps, err)
		}
		edit()
	}
}

// BenchmarkLevel prepares the first view of the scene that SCENE names, and then moves its first two lights. It runs on
// one core, so its times are CPU times.
func BenchmarkLevel(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	stage, err := assets.Load(b.Context(), os.Getenv("SCENE"), assets.Options{Unprepared: true})
	if err != nil {
		b.Fatal(err)
	}
	s, f := stage.Scene, New()
	s.Advance(0)
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / (1 << 20)
	}
	b.Run("prepare", func(b *testing.B) {
		for b.Loop() {
			f = New()
			update(b, f, s, s.Cameras()[0])
		}
		with, geometry := heap(), f.geometry
		f = New()
		b.ReportMetric(with-heap(), "MB")
		runtime.KeepAlive(geometry)
	})
	update(b, f, s, s.Cameras()[0])
	for light := range min(2, len(s.Lights())) {
		b.Run("move "+s.Lights()[light].Kind.String(), func(b *testing.B) {
			for b.Loop() {
				_ = s.PinLight(light, new(geom.Rotate(0.002, mgl32.Vec3{0, 1, 0}).Mul(s.Lights()[light].Transform)))
				s.Advance(0)
				update(b, f, s, s.Cameras()[0])
			}
		})
	}
}

func TestTheIndexFindsTheLampsThatALoopFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	point := func() vec { return xyz(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	lights := make([]light, 300)
	for i := range lights {
		lights[i].beam = beam{on: i%7 != 0, sun: i%50 == 1, position: point(), reach: 2 * random.Float64()}
	}
	var index lightIndex
	index.build(lights)
	for i := range 300 {
		around, normal := sphere{point(), float64(i%3) / 4}, point().Scale(float64(i%2))
		on := around.center.Add(point().Scale(0.1))
		var want []uint32
		for k, l := range lights {
			if l.on && !l.sun && l.position.Sub(around.center).Length() < l.reach+around.radius &&
				normal.Dot(l.position.Sub(on)) >= 0 {
				want = append(want, uint32(k))
			}
		}
		if got := index.appendLamps(nil, around, on, normal, math.MaxInt); !slices.Equal(got, want) {
			t.Fatalf("query %d found %v, want %v", i, got, want)
		}
		if some := index.appendLamps(nil, around, on, normal, fewLights); len(some) < min(len(want), fewLights+1) {
			t.Fatalf("query %d stopped at %d of %d", i, len(some), len(want))
		}
	}
}
