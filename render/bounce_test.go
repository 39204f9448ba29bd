//go:build cgo

package render_test

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// A room is 5 m square and 3 m high before it is placed, with one-sided walls of no thickness.
type room struct {
	*scene.Scene
	place geom.Affine
	walls []scene.Handle
}

// newRoom has a red wall at -X. The wall at +X has a window, if asked.
func newRoom(place geom.Affine, window bool) *room {
	r := &room{Scene: &scene.Scene{Environment: scene.Daylight(), Exposure: 1}, place: place}
	grey := scene.Matte(0.7, 0.7, 0.7)
	x, z := vec3{1, 0, 0}, vec3{0, 0, 1}
	wall := func(at vec3, turn geom.Affine, width, depth float32, m *scene.Material) {
		r.walls = append(r.walls, r.add(scene.Plane(width, depth, m), geom.Translate(at.Elem()).Mul(turn)))
	}
	const quarter = math.Pi / 2
	wall(vec3{}, geom.Identity(), 5.02, 5.02, grey)
	wall(vec3{0, 3, 0}, geom.Rotate(math.Pi, x), 5.02, 5.02, grey)
	wall(vec3{0, 1.5, -2.5}, geom.Rotate(quarter, x), 5.02, 3.02, grey)
	wall(vec3{0, 1.5, 2.5}, geom.Rotate(-quarter, x), 5.02, 3.02, grey)
	wall(vec3{-2.5, 1.5, 0}, geom.Rotate(-quarter, z), 3.02, 5.02, scene.Matte(0.7, 0.1, 0.1))
	east := geom.Rotate(quarter, z)
	wall(vec3{2.5, 1.5, -1.7}, east, 3.02, 1.62, grey)
	wall(vec3{2.5, 1.5, 1.7}, east, 3.02, 1.62, grey)
	wall(vec3{2.5, 0.5, 0}, east, 1.02, 1.82, grey)
	wall(vec3{2.5, 2.7, 0}, east, 0.62, 1.82, grey)
	if !window {
		wall(vec3{2.5, 1.7, 0}, east, 1.42, 1.82, grey)
	}
	must(r.AddCamera(r.eye(vec3{0.3, 1.5, 2.2})))
	return r
}

func (r *room) add(m *scene.Mesh, at geom.Affine) scene.Handle {
	return must(r.Add(scene.Instance{Mesh: m, Transform: r.place.Mul(at)}))
}

func (r *room) size() float32 { return r.place.Axis(0).Len() }

func (r *room) eye(at vec3) scene.Camera {
	return scene.Camera{
		Transform: geom.LookAt(r.place.Point(at), r.place.Point(vec3{-0.3, 1.1, -2.5})), FOV: 1.2,
		Near: 0.05 * r.size(),
	}
}

func (r *room) sun(turn float32) scene.Light {
	return scene.Light{Intensity: 3, Transform: geom.LookAt(r.place.Vector(vec3{1, 0.7, 0.2 + turn}), vec3{})}
}

func (r *room) lamp(at vec3, intensity float32) scene.Light {
	return scene.Light{
		Kind: scene.Point, Intensity: intensity * r.size() * r.size(), Range: 12 * r.size(),
		Transform: geom.Translate(r.place.Point(at).Elem()),
	}
}

func turned(size float32) geom.Affine {
	return geom.Translate(7*size, 0, -3*size).Mul(geom.Rotate(0.47, vec3{0, 1, 0})).Mul(geom.Scale(size, size, size))
}

func bounced() render.Frame {
	return render.Frame{
		Width: 192, Height: 108, Quality: render.QualityMedium, Samples: 1, Ambient: render.AmbientBounced,
		Linear: true, Wait: render.WaitAlways,
	}
}

func (r rig) bounce(s *scene.Scene, f render.Frame) (*linear.Image, render.Stats) {
	r.t.Helper()
	_, stats := r.draw(s, f)
	return must(r.LinearImage()), stats
}

// meanAround returns the mean colour of the pixels within some of a place, which is given as shares of the picture.
func meanAround(picture *linear.Image, x, y float32, within int) (mean vec3) {
	at := image.Pt(int(x*float32(picture.Width)), int(y*float32(picture.Height)))
	area := image.Rectangle{at, at.Add(image.Pt(1, 1))}.Inset(-within).Intersect(image.Rect(0, 0, picture.Width,
		picture.Height))
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for _, p := range picture.Row(row)[area.Min.X:area.Max.X] {
			mean = mean.Add(p.Mul(1 / float32(area.Dx()*area.Dy())))
		}
	}
	return mean
}

func TestBouncedLightMatchesThePathTracer(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	glowing := scene.Matte(0, 0, 0)
	glowing.Emissive = vec3{30, 25, 15}
	r := newRig(t, render.Options{})
	for _, c := range []struct {
		name   string
		size   float32
		window bool
		most   float64 // the truth's own noise is about a third of it
		dress  func(*room, *render.Frame)
	}{
		{"a window", 1, true, 11, func(m *room, _ *render.Frame) { must(m.AddLight(m.sun(0))) }},
		{"a toy with a lamp and a tinted wall", 0.02, false, 6, func(m *room, _ *render.Frame) {
			must(m.AddLight(m.lamp(vec3{1, 2, 0}, 3)))
			check(m.SetTint(m.walls[2], vec3{0.2, 1, 0.2}))
		}},
		{"a hall with a small glowing panel", 40, false, 7, func(m *room, _ *render.Frame) {
			m.add(scene.Plane(0.3, 0.3, glowing), geom.Translate(0, 2.95, 1.5).Mul(geom.Rotate(math.Pi, vec3{1, 0, 0})))
		}},
		{"the indirect light of a crowd of lamps, orthographic", 1, false, 8, func(m *room, f *render.Frame) {
			for i := range 40 { // half are outside
				must(m.AddLight(m.lamp(vec3{float32(i%8)*0.55 - 2 + float32(i%2)*9, 1.6, float32(i/8) - 2}, 0.2)))
			}
			f.View, f.Eye = render.ViewIndirect, new(m.eye(vec3{-0.3, 1.5, 2.2}))
			f.Eye.Height = 2.2
		}},
	} {
		m, f := newRoom(turned(c.size), c.window), bounced()
		c.dress(m, &f)
		ours, _ := r.bounce(m.Scene, f)
		truth := must(reference.Render(t.Context(), m.Scene, reference.Options{
			Eye: f.Eye, Width: 96, Height: 54, View: reference.View(f.View.String()),
			PathTraced: true, Bounces: 4, Samples: 128,
		}))
		off, _ := pathtracer.LightError(ours, truth.Linear)
		if t.Logf("%s: %.1f%%", c.name, off); !(off < c.most) {
			t.Errorf("%s: the light error is %.1f%%, and may be %v%%", c.name, off, c.most)
		}
	}
}

func TestASealedRoomIsDarkEvenInItsMetalAndGlassAndWhatMoves(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, size := range []float32{1, 3} {
		m := newRoom(turned(size), false)
		must(m.AddLight(m.lamp(vec3{3, 2, 0}, 10)))
		chrome, veil := scene.Matte(1, 1, 1), scene.Matte(1, 1, 1)
		chrome.Metallic, chrome.Roughness, veil.Alpha, veil.BaseColor[3] = 1, 0.1, scene.Blend, 0.3
		m.add(scene.Sphere(0.5, 24, chrome), geom.Translate(-1, 1, -1))
		m.add(scene.Box(vec3{0.6, 0.6, 0.6}, veil), geom.Translate(1, 1, -1))
		must(m.Add(scene.Instance{
			Mesh: scene.Sphere(0.2, 12, scene.Matte(1, 1, 1)), Movable: true,
			Transform: m.place.Mul(geom.Translate(0, 1.5, 0)),
		}))
		f := bounced()
		f.View = render.ViewIndirect
		dark, _ := r.bounce(m.Scene, f)
		f.Ambient = render.AmbientOccluded
		open, _ := r.bounce(m.Scene, f)
		if share := meanAround(dark, 0, 0, 200).Len() / meanAround(open, 0, 0, 200).Len(); !(share < 5e-4) {
			t.Errorf("at %v times the size, it has %.3f%% of the sky's light", size, 100*share)
		}
	}
}

func TestEditsRetraceOnlyWhatTheyTouchAndMatchAFreshRenderer(t *testing.T) {
	r, m, f := newRig(t, render.Options{}), newRoom(turned(1), true), bounced()
	f.Width, f.Height = 96, 54
	sun, lamp := must(m.AddLight(m.sun(0))), must(m.AddLight(m.lamp(vec3{-1, 2, 0}, 0.5)))
	crate, glowing := scene.Box(vec3{1, 2, 0.2}, scene.Matte(0.1, 0.6, 0.1)), scene.Matte(0, 0, 0)
	glowing.Emissive = vec3{2, 2, 5}
	ball := must(m.Add(scene.Instance{Mesh: crate, Movable: true, Transform: m.place}))
	// A driver that normalises texel coordinates rounds them by where a probe's tile lies. llvmpipe does not.
	exact := strings.HasPrefix(must(gpu.Open()).Name, "llvmpipe")
	same := func(a, b vec3) bool { return a == b || !exact && a.Sub(b).Len() < 2e-5 }
	var wall scene.Handle
	_, first := r.bounce(m.Scene, f)
	for _, c := range []struct {
		name string
		most float64 // of the probes that may be traced again
		edit func()
	}{
		{"nothing", 0, func() {}},
		{"a moved sun", 0, func() { check(m.SetLight(sun, m.sun(0.3))) }},
		{"a moved lamp", 0, func() { check(m.SetLight(lamp, m.lamp(vec3{1, 1, -1}, 0.7))) }},
		{"a tint", 0, func() { check(m.SetTint(m.walls[0], vec3{1, 1, 0.1})) }},
		{"a dimmer sky", 0, func() { m.Environment.Ambient = 0.3 }},
		{"a mover", 0.05, func() { check(m.Move(ball, m.place.Mul(geom.Translate(0.02, 0, 0)))) }},
		{"a far wall", 0.5, func() { m.add(crate, geom.Translate(-60, 1, 0)) }},
		{"a new wall", 2, func() { wall = m.add(crate, geom.Translate(1, 1, -1)) }},
		{"a moved wall", 2, func() { check(m.Move(wall, m.place.Mul(geom.Translate(2, 1, 0.4)))) }},
		{"a glowing wall", 2, func() { check(m.SetMaterial(wall, glowing)) }},
		{"a roof that is gone", 2, func() { check(m.Remove(m.walls[1])) }},
		{"a step", 1, func() { f.Eye = new(m.eye(vec3{0.8, 1.5, 1.5})) }},
	} {
		c.edit()
		kept, stats := r.bounce(m.Scene, f)
		if float64(stats.ProbesTraced) > c.most*float64(first.ProbesTraced) {
			t.Errorf("%s: %d probes were traced, of %d", c.name, stats.ProbesTraced, first.ProbesTraced)
		}
		other, serial := r.second(render.Options{}), f
		serial.Cull = cull.Serial
		if fresh, _ := other.bounce(m.Scene, serial); !slices.EqualFunc(kept.Pix, fresh.Pix, same) {
			t.Errorf("%s: the picture is not a fresh renderer's", c.name)
		}
		other.Close()
	}
}

func TestActorsThatMoveCostNoRays(t *testing.T) {
	r, m, f := newRig(t, render.Options{}), newRoom(turned(1), true), bounced()
	f.Width, f.Height = 64, 36
	crate := scene.Box(vec3{0.1, 0.1, 0.1}, scene.Matte(1, 1, 1))
	model := must(scene.NewModel(scene.ModelSpec{Nodes: []scene.Node{{Joint: anim.Joint{Parent: anim.NoParent},
		Meshes: []*scene.Mesh{crate}}}}))
	at := m.place.Mul(geom.Translate(0, 0.05, -1))
	carrier := must(m.AddActor(scene.Actor{Model: model, Movable: true, Transform: at}))
	check(m.Attach(must(m.Add(scene.Instance{Mesh: crate})), carrier, 0))
	check(m.Attach(must(m.AddActor(scene.Actor{Model: model})), carrier, 0))
	r.draw(m.Scene, f)
	check(m.Move(carrier, at.Mul(geom.Translate(0.001, 0, 0))))
	if _, stats := r.draw(m.Scene, f); stats.ProbesTraced > 0 {
		t.Errorf("%d probes were traced", stats.ProbesTraced)
	}
}

func TestBouncedLightDoesNotFlicker(t *testing.T) {
	r, m, f := newRig(t, render.Options{}), newRoom(turned(1), true), bounced()
	f.View = render.ViewIndirect
	sun := must(m.AddLight(m.sun(0)))
	// The camera always looks at one point of the far wall.
	for name, step := range map[string]func(float32){
		"a slow sun": func(k float32) { check(m.SetLight(sun, m.sun(0.002*k))) },
		"a walk":     func(k float32) { f.Eye = new(m.eye(vec3{0.3, 1.5, 2.2 - 0.024*k})) },
	} {
		var last, worst float32
		for k := range 100 {
			step(float32(k))
			picture, _ := r.bounce(m.Scene, f)
			now := meanAround(picture, 0.5, 0.5, 1).Len()
			if k > 0 {
				worst = max(worst, mgl32.Abs(now/last-1))
			}
			last = now
		}
		if t.Logf("%s: %.2f%%", name, 100*worst); !(worst < 0.02) {
			t.Errorf("%s: the light changed by %.1f%% in a frame", name, 100*worst)
		}
	}
}

func TestAFrameThatDoesNotWaitSettlesToTheSamePicture(t *testing.T) {
	r, m, f := newRig(t, render.Options{}), newRoom(turned(1), true), bounced()
	must(m.AddLight(m.sun(0)))
	f.Width, f.Height, f.Linear, m.Metered = 96, 54, false, true
	lazy, hurried := r.second(render.Options{}), f
	hurried.Wait = render.WaitAuto
	for _, edit := range []func(){func() {}, func() {
		m.add(scene.Box(vec3{1, 1, 1}, scene.Matte(0, 1, 0)),
			geom.Identity())
	}} {
		edit()
		got, stats := lazy.draw(m.Scene, hurried)
		if stats.Settled || stats.Progress >= 1 {
			t.Error("the first frame has settled")
		}
		for deadline := time.Now().Add(time.Minute); !stats.Settled && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
			got, stats = lazy.draw(m.Scene, hurried)
		}
		if want, _ := r.draw(m.Scene, f); !stats.Settled || differing(got, want, 1) > 0 {
			t.Errorf("settled is %v, and %.2f%% of the picture differs", stats.Settled, 100*differing(got, want, 1))
		}
	}
	check(m.Remove(m.walls[1]))
	lazy.draw(m.Scene, hurried)
	got, _ := lazy.draw(m.Scene, f)
	if want, _ := r.draw(m.Scene, f); differing(got, want, 0) > 0 {
		t.Error("a frame that waits, after one that did not, has another picture")
	}
}

func TestRelightingDoesNotAllocate(t *testing.T) {
	r, m, f := newRig(t, render.Options{}), newRoom(turned(1), true), bounced()
	f.Width, f.Height, f.Linear, m.Metered = 64, 36, false, true
	lamp := m.lamp(vec3{}, 1)
	lamp.Motion = func(t float64) geom.Affine { return m.place.Mul(geom.Translate(float32(math.Sin(t)), 2, 0)) }
	must(m.AddLight(lamp))
	frames := func() {
		for range 8 {
			f.Time += 0.01
			must(r.Draw(context.Background(), m.Scene, f))
		}
	}
	frames()
	if places := testkit.Allocations(frames); len(places) > 0 {
		t.Errorf("it allocates at %v", places)
	}
}

func TestAnInteriorIsMeteredSteadilyAndAlikeInBothRenderers(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	r, m, f := newRig(t, render.Options{}), newRoom(turned(1), true), bounced()
	must(m.AddLight(m.sun(0)))
	f.Width, f.Height, f.Linear, m.Metered = 96, 54, false, true
	ours, stats := r.draw(m.Scene, f)
	truth := must(reference.Render(t.Context(), m.Scene, reference.Options{Width: 96, Height: 54, PathTraced: true,
		Bounces: 4}))
	level := func(p *image.RGBA) float32 { return meanAround(pathtracer.Levels(p), 0, 0, 100)[1] }
	if got, want := level(ours), level(truth.Image); stats.Gain < 2 || got < 0.3 || mgl32.Abs(got-want) > 0.03 {
		t.Errorf("the gain is %v, and the mean levels are %v and %v", stats.Gain, got, want)
	}
	for k := range 40 {
		last := stats.Gain
		f.Eye = new(m.eye(vec3{0.3, 1.5, 2.2 - 0.024*float32(k+1)}))
		if _, stats = r.draw(m.Scene, f); mgl32.Abs(stats.Gain/last-1) > 0.02 {
			t.Errorf("at step %d the gain went from %v to %v", k, last, stats.Gain)
		}
	}
	f.Eye = new(m.eye(vec3{9, 2, 9}))
	if _, stats := r.draw(m.Scene, f); stats.Gain != 1 {
		t.Errorf("outdoors the gain is %v", stats.Gain)
	}
	f.Eye, f.Linear = nil, true
	if _, stats := r.draw(m.Scene, f); stats.Gain != 1 {
		t.Errorf("a linear picture has a gain of %v", stats.Gain)
	}
}

func TestASmoothFloorMirrorsWhatStandsOnIt(t *testing.T) {
	r := newRig(t, render.Options{})
	mirror, red := scene.Matte(1, 1, 1), scene.Matte(1, 0, 0)
	mirror.Metallic, mirror.Roughness, red.Unlit = 1, 0, true
	s := &scene.Scene{}
	must(s.Add(scene.Instance{Mesh: scene.Plane(8, 8, mirror)}))
	must(s.Add(scene.Instance{Mesh: scene.Box(vec3{1, 1, 0.5}, red), Transform: geom.Translate(0, 0.5, -0.25)}))
	for _, height := range []float32{0, 3} {
		f := bounced()
		f.Samples, f.Eye = 4, &scene.Camera{Transform: geom.LookAt(vec3{0, 1.5, 3}, vec3{}), Height: height}
		picture, _ := r.bounce(s, f)
		if under, beside := meanAround(picture, 0.5, 0.6, 2), meanAround(picture, 0.7, 0.6,
			2); mgl32.Abs(under[0]-1) > 0.03 ||
			beside[0] > 0.15 {
			t.Errorf("with a height of %v, the floor is %v under the box and %v beside that", height, under, beside)
		}
	}
}

func TestAWallShadesItsFootOnceUnderAMapOrARugAndAtThePicturesEdge(t *testing.T) {
	const height, from = 0.5, 0.12
	open := func(d float64) float64 { return 0.5 + 0.5*d/math.Hypot(d, height) }
	baked, rug := scene.Matte(0.5, 0.5, 0.5), scene.Matte(0.5, 0.5, 0.5)
	baked.OcclusionMap, baked.OcclusionStrength = scene.Map{Image: image.NewNRGBA(image.Rect(0, 0, 1, 256)),
		WrapV: scene.Clamp}, 1
	for y := range 256 {
		baked.OcclusionMap.Image.Pix[4*y] = uint8(255 * open((float64(y)+0.5)/64))
	}
	rug.Alpha = scene.Blend
	r, white, black := newRig(t, render.Options{}), vec3{1, 1, 1}, scene.Matte(0, 0, 0)
	for name, m := range map[string]*scene.Material{"bare": scene.Matte(0.5, 0.5, 0.5), "baked": baked,
		"blended": rug} {
		m.Specular, black.Specular = 0, 0
		s := &scene.Scene{Environment: scene.Environment{Zenith: white, Horizon: white, Ground: white, Ambient: 1}}
		floor := scene.Plane(60, 4, m)
		floor.UV[0] = nil
		for _, p := range floor.Positions {
			floor.UV[0] = append(floor.UV[0], mgl32.Vec2{0, p[2]/4 + 0.5})
		}
		must(s.Add(scene.Instance{Mesh: floor, Transform: geom.Translate(0, 0, 2)}))
		must(s.Add(scene.Instance{Mesh: scene.Box(vec3{60, height, 1}, black), Transform: geom.Translate(0, height/2,
			-0.5)}))
		f := bounced()
		f.Width, f.Height, f.Eye = 480, 270, &scene.Camera{Transform: geom.LookAt(vec3{0, 2.4, 3.2}, vec3{0, 0, from})}
		picture, _ := r.bounce(s, f)
		for _, x := range []float32{0.01, 0.5} {
			if got := 2 * float64(meanAround(picture, x, 0.5, 1)[1]); math.Abs(got-open(from)) > 0.09 {
				t.Errorf("%s, at %v across: %.2f of the sky arrives, and should be %.2f", name, x, got, open(from))
			}
		}
	}
}
