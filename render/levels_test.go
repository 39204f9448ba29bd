//go:build cgo

package render_test

import (
	"context"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// A level is a scene that is seen from inside, and scored against rays.
type level struct {
	*swatch.Studio
	cube  *scene.Mesh
	frame render.Frame
}

func newLevel(t *testing.T, ground float32, eye, target vec3) *level {
	t.Helper()
	l := &level{Studio: swatch.NewStudio(t), cube: scene.Box(white(), swatch.Chalk())}
	l.Camera = scene.Camera{Transform: geom.LookAt(eye, target), FOV: 1, Near: 0.05}
	l.frame = render.Frame{Eye: &l.Camera, Width: 480, Height: 270, Quality: render.QualityMedium}
	l.box(vec3{0, -0.5, 0}, vec3{ground, 1, ground})
	return l
}

func (l *level) box(at, size vec3) scene.Handle {
	return l.Put(l.Add(scene.Instance{Mesh: l.cube, Transform: geom.Translate(at.Elem()).Mul(geom.Scale(size.Elem()))}))
}

func (l *level) sun(from vec3) {
	l.Put(l.AddLight(scene.Light{Intensity: 3, Transform: geom.LookAt(from, vec3{})}))
}

// newRailing has thin posts a few steps from the eye, on a ground of some width.
func newRailing(t *testing.T, ground float32) *level {
	t.Helper()
	l := newLevel(t, ground, vec3{0, 1.7, 0}, vec3{0, 0.4, -4})
	for i := range 20 {
		l.box(vec3{0.2*float32(i) - 2, 0.6, -4.5}, vec3{0.04, 1.2, 0.04})
	}
	return l
}

func (l *level) truth(samples int) *image.RGBA {
	f := l.frame
	f.Eye, f.View, f.Samples = &l.Camera, render.ViewColor, samples
	return trace(l.Scene, f).Image
}

func (l *level) tracer() *pathtracer.Tracer {
	l.Advance(l.frame.Time)
	return must(pathtracer.Build(context.Background(), l.Scene, must(l.Camera.Resolved()), l.frame.Width,
		l.frame.Height, nil))
}

// A score is in percent of the scored pixels.
type score struct{ wrong, gross, shaded float64 }

func (r rig) score(l *level) (s score) {
	r.t.Helper()
	f, scored := l.frame, 0.0
	f.View = render.ViewShadow
	mask, _ := r.draw(l.Scene, f)
	count := func(yes bool) float64 { return map[bool]float64{true: 100}[yes] }
	for i, v := range must(must(l.tracer().Survey(r.t.Context())).Truth(r.t.Context(), f.Light)) {
		if wrong := mask.Pix[4*i] >= 128 != v.Lit; v.Scored {
			s = score{s.wrong + count(wrong), s.gross + count(wrong && !v.NearEdge), s.shaded + count(!v.Lit)}
			scored++
		}
	}
	if s.shaded == 0 {
		r.t.Error("there is no shadow to score")
	}
	return score{s.wrong / scored, s.gross / scored, s.shaded / scored}
}

func TestWhatIsFarCostsTheForegroundLittle(t *testing.T) {
	r := newRig(t, render.Options{})
	yard := func(ground float32) *level {
		l := newRailing(t, ground)
		l.sun(vec3{-1, 1, -0.8})
		return l
	}
	mountain := yard(60)
	mountain.box(vec3{0, 50, -10_000}, vec3{100, 100, 100})
	small := r.score(yard(60))
	for name, l := range map[string]*level{"20 km": yard(20_000), "200 km": yard(200_000), "a mountain": mountain} {
		if s := r.score(l); s.wrong > 1.5*small.wrong || s.gross > 0.01 || small.wrong > 0.3 {
			t.Errorf("with %s it scores %+v, and with a small ground %+v", name, s, small)
		}
	}
}

func TestFarThingsKeepTheirShadows(t *testing.T) {
	r, l := newRig(t, render.Options{}), newRailing(t, 40_000)
	l.sun(vec3{0.2, 0.3, 1})
	l.box(vec3{0, 2000, -10_000}, vec3{4000, 4000, 100})
	l.box(vec3{300, 2500, -9000}, vec3{1000, 1000, 100})
	l.Camera.Transform = geom.LookAt(vec3{0, 1.7, 0}, vec3{0, 1.5, -4})
	if s := r.score(l); s.gross > 0.01 || s.shaded < 1 {
		t.Errorf("it scores %+v", s)
	}
}

// TestTheOuterMapShadesWhatIsPastTheCascades has posts at so many depths that no cascade can be spared for a tower.
func TestTheOuterMapShadesWhatIsPastTheCascades(t *testing.T) {
	r, l := newRig(t, render.Options{}), newRailing(t, 200)
	l.sun(vec3{0.2, 0.3, 1})
	for i := range 30 {
		l.box(vec3{float32(i%2*2-1) * (1 + float32(i)), 1, -2 - 3*float32(i)}, vec3{0.3, 2, 0.3})
	}
	l.box(vec3{0, 2000, -10_000}, vec3{900, 900, 100})
	l.box(vec3{200, 2300, -9000}, vec3{400, 400, 100})
	l.Camera.Transform = geom.LookAt(vec3{0, 1.7, 0}, vec3{0, 1.2, -4})
	if s := r.score(l); s.gross > 0.01 {
		t.Errorf("it scores %+v", s)
	}
}

func TestALampSpendsItsTexelsOnWhatIsSeen(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, light := range []scene.Light{
		{Kind: scene.Point, Transform: geom.Translate(20, 180, -20)},
		{Kind: scene.Point, Transform: geom.Translate(-100, 100, -100)},
		{Kind: scene.Spot, OuterCone: 0.9, Transform: geom.LookAt(vec3{-40, 60, -50}, vec3{20, 0, 0})},
		{Kind: scene.Point, Transform: geom.Translate(-6, 12, -14)},
	} {
		l := newRailing(t, 2000)
		light.Intensity, light.Range = 1000, 900
		l.Put(l.AddLight(light))
		if s := r.score(l); s.gross > 0.01 || s.wrong > 0.11+0.2*s.shaded {
			t.Errorf("a %v at %v scores %+v", light.Kind, light.Transform.Position(), s)
		}
	}
}

func TestThinWallsDoNotLeak(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, from := range []vec3{{1, 0.8, 0.1}, {1, 0.4, 0.2}, {0.5, 1, 0.09}} {
		l := newLevel(t, 64, vec3{-1, 3, 11}, vec3{1, 2.5, 0})
		l.box(vec3{0, 3, 0}, vec3{8, 6, 0.001})
		l.box(vec3{4, 3, 4}, vec3{0.001, 6, 8})
		l.box(vec3{0, 6, 4}, vec3{8, 0.001, 8})
		l.sun(from)
		l.frame.Quality = render.QualityHigh
		if s := r.score(l); s.gross > 0.005 {
			t.Errorf("with the sun at %v it scores %+v", from, s)
		}
		// In colour, the foot of the side wall must not show the lit ground beyond it.
		l.Camera.Transform, l.Camera.FOV = geom.LookAt(vec3{1, 1.7, 8}, vec3{4, 0, 4}), 0.3
		l.frame.Width, l.frame.Height = 160, 90
		if picture, _ := r.draw(l.Scene, l.frame); brighterThan(picture, 30) > 8 {
			t.Errorf("with the sun at %v, %d pixels of a dark corner are lit", from, brighterThan(picture, 30))
		}
	}
}

func TestNoLightComesThroughTheFootOfAWallWithNoThickness(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, c := range []struct {
		side float32
		lamp vec3
	}{{4, vec3{0.5, 1.5, -4}}, {4, vec3{-1, 0.4, -3}}, {9, vec3{2, 2.6, -8}}} {
		l := newLevel(t, 40, vec3{0, 1.7, c.side / 4}, vec3{0.2, 0.5, -c.side / 2})
		walls := swatch.Chalk()
		walls.DoubleSided = true
		l.Place(scene.Box(vec3{c.side, 4, c.side}, walls), 0, 1, 0)
		l.Put(l.AddLight(scene.Light{Kind: scene.Point, Intensity: 100, Range: 15,
			Transform: geom.Translate(c.lamp.Elem())}))
		for _, l.frame.Samples = range []int{1, 4} {
			if picture, _ := r.draw(l.Scene, l.frame); brighterThan(picture, 10) > 0 {
				t.Errorf("with %v and %d samples, %d pixels of the room are lit", c, l.frame.Samples,
					brighterThan(picture, 10))
			}
		}
	}
}

// TestASlopeThatTheEyeLooksOverIsNoWall looks down a ramp at the crease where it meets the ground, all of it lit.
func TestASlopeThatTheEyeLooksOverIsNoWall(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, light := range []scene.Light{
		{Intensity: 6, Transform: geom.LookAt(vec3{1, 0.3, 0}, vec3{})},
		{Intensity: 6, Transform: geom.LookAt(vec3{-1, 0.3, -1}, vec3{})},
		{Kind: scene.Point, Intensity: 3000, Range: 100, Transform: geom.Translate(20, 6, 2)},
	} {
		valley := func(noReceive bool) *level {
			l := newLevel(t, 0, vec3{0, 5, 9}, vec3{})
			sheet := scene.Plane(20, 20, swatch.Chalk())
			for _, at := range []geom.Affine{geom.Translate(0, 0, 0), geom.Rotate(-0.25, vec3{1, 0, 0})} {
				l.Put(l.Add(scene.Instance{Mesh: sheet, Transform: at, NoReceive: noReceive}))
			}
			l.Put(l.AddLight(light))
			l.Camera.FOV, l.frame.Width, l.frame.Height, l.frame.Samples = 0.3, 160, 90, 4
			return l
		}
		l := valley(false)
		want, _ := r.draw(valley(true).Scene, l.frame)
		for _, l.frame.Filter = range []render.Filter{render.FilterPCF, render.FilterExact} {
			if got, _ := r.draw(l.Scene, l.frame); differing(got, want, 30) > 0.001 {
				t.Errorf("with %v and a %v at %v, %.2f%% of the picture is shaded",
					l.frame.Filter, light.Kind, light.Transform.Position(), 100*differing(got, want, 30))
			}
		}
	}
}

func brighterThan(picture *image.RGBA, level uint8) (pixels int) {
	for i := 0; i < len(picture.Pix); i += 4 {
		if picture.Pix[i] > level {
			pixels++
		}
	}
	return pixels
}

func TestASmoothBallOfFewFacetsHasASmoothTerminator(t *testing.T) {
	r := newRig(t, render.Options{})
	ball := func(noReceive bool) *level {
		l := newLevel(t, 0, vec3{0, 0, 3.5}, vec3{})
		l.Put(l.Add(scene.Instance{Mesh: scene.Sphere(1, 12, swatch.Chalk()), NoReceive: noReceive}))
		l.sun(vec3{1, 0.6, 0.3})
		l.frame.Width, l.frame.Samples = 270, 1
		return l
	}
	l := ball(false)
	want, _ := r.draw(ball(true).Scene, l.frame)
	pictures := map[string]*image.RGBA{"the reference": l.truth(1)}
	for _, l.frame.Filter = range []render.Filter{render.FilterPCF, render.FilterExact} {
		pictures[l.frame.Filter.String()], _ = r.draw(l.Scene, l.frame)
	}
	for name, got := range pictures {
		if share := differing(got, want, 12); share > 0.001 {
			t.Errorf("in %s, %.2f%% of the picture is darker than without shadows", name, 100*share)
		}
	}
}

// fence returns a card of wires that cover 23% of it.
func fence(side float32) *scene.Mesh {
	wires := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	for i := range 16 * 16 {
		if copy(wires.Pix[4*i:], []uint8{255, 255, 255, 0}); i%16 < 2 || i/16 < 2 {
			wires.Pix[4*i+3] = 255
		}
	}
	m := swatch.Paint(red())
	m.Alpha, m.DoubleSided = scene.Mask, true
	m.BaseColorMap = scene.Map{Image: wires, Transform: mgl32.HomogRotate2D(0.6).Mul3(mgl32.Scale2D(30*side, 30*side))}
	return swatch.Card(side, m)
}

func TestCutOutsKeepTheirCoverageFarOff(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 300, vec3{0, 12, 30}, vec3{})
	l.Place(fence(12), 0, 6, 0)
	l.sun(vec3{0.3, 1, -1})
	// The wires are red and the ground is grey, so red less green is the fence and green is the light on the ground.
	sums := func(picture *image.RGBA) (wires, light float64) {
		for i := 0; i < len(picture.Pix); i += 4 {
			wires, light = wires+float64(picture.Pix[i])-float64(picture.Pix[i+1]), light+float64(picture.Pix[i+1])
		}
		return wires, light
	}
	wantWires, _ := sums(l.truth(4))
	for _, l.frame.Samples = range []int{1, 4} {
		picture, _ := r.draw(l.Scene, l.frame)
		if wires, _ := sums(picture); math.Abs(wires/wantWires-1) > 0.1 {
			t.Errorf("with %d samples the fence covers %.2f of what it should", l.frame.Samples, wires/wantWires)
		}
	}
	l.frame.View, l.Camera.Transform, l.Camera.FOV = render.ViewShadow, geom.LookAt(vec3{0, 60, 7},
		vec3{-2, 0, 6}), 0.05
	mask, _ := r.draw(l.Scene, l.frame)
	if _, light := sums(mask); math.Abs(light/255/480/270-0.77) > 0.05 {
		t.Errorf("%.2f of the light gets through the fence", light/255/480/270)
	}
}

func TestFarSurfacesDoNotFight(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, c := range []struct{ near, beside float32 }{{0.05, 0}, {0.00006, 0}, {0.00006, 0.002}} {
		l := newLevel(t, 2000, vec3{0, 1.7, 0}, vec3{0, 30, -400})
		l.Camera.Near, l.Camera.FOV = c.near, 0.4
		turn := geom.Translate(0, 50, -400).Mul(geom.Rotate(0.5, vec3{0, 1, 0}))
		l.Put(l.Add(scene.Instance{
			Mesh: swatch.Card(60, swatch.Paint(red())), Transform: turn.Mul(geom.Translate(0, 0, 0.05)),
		}))
		l.Put(l.Add(scene.Instance{Mesh: swatch.Card(90, swatch.Paint(vec3{0, 0, 1})), Transform: turn}))
		if c.beside > 0 { // something all but touches the lens
			l.Place(swatch.Card(c.beside/10, swatch.Paint(vec3{0, 1, 0})), c.beside/4, 1.7, -c.beside)
		}
		l.frame.Samples = 1
		got, _ := r.draw(l.Scene, l.frame)
		if share := differing(got, l.truth(1), 9); share > 0.001 {
			t.Errorf("%+v: %.2f%% of the picture is wrong", c, 100*share)
		}
	}
}

// TestAWalkThroughALevel goes down a colonnade. Every frame must be as a fresh renderer draws it, and most
// must keep their maps' texels where they were.
func TestAWalkThroughALevel(t *testing.T) {
	cached, l := newRig(t, render.Options{}), newLevel(t, 4000, vec3{}, vec3{})
	fresh := cached.second(render.Options{})
	for i := range 40 {
		l.box(vec3{float32(i%2*6 - 3), 2, -3 * float32(i/2)}, vec3{0.5, 4, 0.5})
	}
	l.box(vec3{0, 4.2, -40}, vec3{8, 0.4, 30})
	l.sun(vec3{1, 0.9, 0.3})
	for i := range 4 {
		l.Put(l.AddLight(scene.Light{
			Kind: scene.Point, Intensity: 20, Range: 14, Transform: geom.Translate(2, 3.5+4*float32(i%2),
				-8*float32(i)),
		}))
	}
	l.frame.Width, l.frame.Height, l.frame.Quality = 240, 135, render.QualityLow
	var redrawn []int
	for step := range 120 {
		eye := vec3{0, 1.7, 2 - 0.025*float32(step)}
		l.Camera.Transform = geom.LookAt(eye, eye.Add(vec3{0.002 * float32(step), -0.1, -1}))
		got, stats := cached.draw(l.Scene, l.frame)
		redrawn = append(redrawn, 100*stats.ShadowViewsDrawn/stats.ShadowViews)
		plain := l.frame
		plain.Disable = render.OptCache | render.OptTight
		if step%4 != 3 {
			continue
		}
		if want, _ := fresh.draw(l.Scene, plain); differing(got, want, 0) > 0 {
			t.Fatalf("step %d differs from a fresh frame", step)
		}
	}
	if slices.Sort(redrawn); redrawn[len(redrawn)/2] > 20 {
		t.Errorf("the frames redrew these percentages of their maps: %v", redrawn)
	}
}
