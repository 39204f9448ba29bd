//go:build cgo

package render_test

import (
	"cmp"
	"image"
	"image/color"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

func shaded(m *scene.Material, s *scene.Shader) *scene.Material {
	m.Shader = s
	return m
}

// A shader that moves a ball, or cuts half of a plate away, must give the picture of the same thing built plainly.
func TestAShaderShapesThePictureAndTheShadow(t *testing.T) {
	r := newRig(t, render.Options{})
	grey := func() *scene.Material { return scene.Matte(0.6, 0.6, 0.6) }
	move := &scene.Shader{
		GLSL:         "uniform vec3 fetch; void moveVertex(inout MaterialVertex v) { v.position += fetch; }",
		Displacement: 30, Params: map[string][]float32{"fetch": {-90, 0, 0}},
	}
	cut := &scene.Shader{GLSL: `uniform sampler2D noise;
void setSurface(inout MaterialSurface s) { if (s.local.x > 0.0) discard; s.color = texture(noise, s.uv).rgb; }`,
		Textures: map[string]*image.NRGBA{"noise": painted(1,
			func(_, _ int) color.NRGBA { return color.NRGBA{R: 255} }).Image},
	}
	turn := geom.Rotate(0.7, vec3{0, 1, 0}).Mul(geom.Scale(-1.5, 1, 1))
	pairs := [][2]scene.Instance{{
		{Mesh: scene.Sphere(1, 24, shaded(grey(), move)), Transform: geom.Translate(31, 3, 1).Mul(turn)},
		{Mesh: scene.Sphere(1, 24, grey()), Transform: geom.Translate(1, 3, 1).Mul(turn)},
	}, {
		{Mesh: scene.Plane(4, 2, shaded(grey(), cut)), Transform: geom.Translate(1, 2, 1).Mul(turn)},
		{Mesh: scene.Plane(2, 2, scene.Matte(1, 0, 0)), Transform: geom.Translate(1, 2,
			1).Mul(turn).Mul(geom.Translate(-1, 0, 0))},
	}}
	for i, pair := range pairs {
		for _, technique := range []string{"", "moments"} {
			var pictures [3]*image.RGBA
			f := small()
			f.Technique, f.Ambient = technique, render.AmbientOccluded
			for k := range pictures {
				y := newYard(t)
				if k < 2 {
					must(y.Add(pair[k]))
				}
				pictures[k], _ = r.draw(y.Scene, f)
			}
			if got, without := differing(pictures[0], pictures[1], 30), differing(pictures[2], pictures[1],
				30); got > without/8 {
				t.Errorf("pair %d, %q: %.4f of the pixels differ, and %.4f with no such thing at all", i, technique,
					got, without)
			}
		}
	}
}

// A fairground has waving, dissolving and changing things, among the yard's.
type fairground struct {
	yard
	amount    []float32
	sheet     scene.Handle
	rest, now []vec3
}

func newFairground(t *testing.T) *fairground {
	t.Helper()
	g := &fairground{yard: newYard(t), amount: []float32{0}}
	wave := &scene.Shader{
		GLSL:         "void moveVertex(inout MaterialVertex v) { v.position.x += 6.0 * sin(uTime + v.local.y); }",
		Displacement: 6, Animated: true,
	}
	check(g.SetShader(g.crate, wave))
	check(g.SetShader(g.character, wave))
	must(g.Add(scene.Instance{Mesh: scene.Box(vec3{5, 3, 0.3}, shaded(scene.Matte(1, 1, 1), &scene.Shader{
		GLSL:   "uniform float amount; void setSurface(inout MaterialSurface s) { s.alpha = s.local.x + amount; }",
		Params: map[string][]float32{"amount": g.amount},
	})), Transform: geom.Translate(0, 1.5, 4)}))
	ball := must(scene.Sphere(1, 16, scene.Matte(0, 1, 0)).Prepared(t.Context()))
	g.sheet, g.rest, g.now = must(g.Add(scene.Instance{Mesh: ball})), ball.Positions, slices.Clone(ball.Positions)
	return g
}

func (g *fairground) stretch(by float32) {
	for i, p := range g.rest {
		g.now[i] = vec3{p[0]*(1+by) + 3*by, p[1] + 2, p[2] + p[1]*by}
	}
	check(g.SetVertices(g.sheet, g.now, nil))
}

func TestCachedAndCulledEqualFreshWithEffects(t *testing.T) {
	r, g, f := newRig(t, render.Options{}), newFairground(t), small()
	plain, random := r.second(render.Options{}), rand.New(rand.NewPCG(3, 4))
	for step := range 24 {
		switch step % 4 {
		case 0:
			f.Time += 0.7
		case 1:
			g.amount[0] = 4*random.Float32() - 2
		case 2:
			g.stretch(2 * random.Float32())
		case 3:
			f.Eye = &scene.Camera{Transform: geom.LookAt(vec3{8*random.Float32() - 4, 3, 9}, vec3{4, 0, 0})}
			f.Filter = render.FilterExact * render.Filter(step/4%2)
		}
		r.draw(g.Scene, f)
		got, _ := r.draw(g.Scene, f)
		fresh := f
		fresh.Disable = render.OptCache | render.OptOcclusion | render.OptTight | render.OptOctree
		if want, _ := plain.draw(g.Scene, fresh); differing(got, want, 2) > 0.0005 {
			t.Fatalf("step %d: %.4f of the pixels differ", step, differing(got, want, 2))
		}
	}
}

func TestAChangedMeshIsTheSameAsANewOne(t *testing.T) {
	r := newRig(t, render.Options{})
	changed, built := newYard(t), newYard(t)
	ball, egg := scene.Sphere(1, 16, scene.Matte(0, 1, 0)), scene.Sphere(1, 16, scene.Matte(0, 0, 1))
	h := must(changed.Add(scene.Instance{Mesh: ball}))
	check(changed.SetMaterial(h, egg.Material))
	for _, filter := range []render.Filter{render.FilterPCF, render.FilterExact} {
		f := small()
		f.Filter = filter
		r.draw(changed.Scene, f)
		egg = new(*egg)
		egg.Positions, egg.Normals = slices.Clone(egg.Positions), slices.Clone(egg.Normals)
		move := geom.Translate(1.5, 1.5, 1).Mul(geom.Rotate(1, vec3{0, 1, 0})) // it turns, so the normals change too
		for i := range egg.Positions {
			egg.Positions[i], egg.Normals[i] = move.Point(egg.Positions[i]), move.Vector(egg.Normals[i])
		}
		check(changed.SetVertices(h, egg.Positions, egg.Normals))
		added := must(built.Add(scene.Instance{Mesh: egg}))
		got, _ := r.draw(changed.Scene, f)
		if want, _ := r.second(render.Options{}).draw(built.Scene, f); differing(got, want, 2) > 0 {
			t.Errorf("%v: the pictures differ", filter)
		}
		down := scene.Ray{Origin: egg.Positions[0].Add(vec3{0.1, 9, 0.1}), Direction: vec3{0, -1, 0}}
		hit, _ := changed.Cast(down)
		if want, _ := built.Cast(down); changed.Owner(hit.ID) != h || hit.Distance != want.Distance {
			t.Errorf("a ray found %+v, not %+v", hit, want)
		}
		if differing(trace(changed.Scene, f).Image, trace(built.Scene, f).Image, 0) > 0 {
			t.Error("the traced pictures differ")
		}
		check(built.Remove(added))
	}
	if changed.SetVertices(h, egg.Positions[1:], nil) == nil || ball.Positions[0][0] > 1 {
		t.Error("it took too few vertices, or changed the caller's mesh")
	}
}

func TestASecondViewCopiesTheLampsMaps(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	first, second := small(), small()
	first.Name, second.Name, second.Exposure, second.Profile = "first", "second", 2, true
	second.Eye = &scene.Camera{Transform: geom.LookAt(vec3{0.01, 6, 9}, vec3{0.1, 0, 0})}
	for step := range 4 {
		first.Time, second.Time = float64(step)/3, float64(step)/3
		r.draw(y.Scene, first)
		got, stats := r.draw(y.Scene, second)
		for _, c := range stats.Costs {
			if c.Pass == "maps" && c.Light > 0 && c.DrawCalls > 0 {
				t.Errorf("step %d: it drew the maps of lamp %d again", step, c.Light)
			}
		}
		if want, _ := r.second(render.Options{}).draw(y.Scene, second); differing(got, want, 0) > 0 {
			t.Errorf("step %d: its picture is not a fresh renderer's", step)
		}
	}
}

func TestAMaterialShowsAView(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	f.Name, f.ClipPlane = "other", geom.Plane{Normal: vec3{-1, 0, 0}}
	want, _ := r.draw(y.Scene, f)
	if left, right := want.RGBAAt(110, 130), want.RGBAAt(130, 130); left == right || right.B == 0 {
		t.Errorf("the ground is %v on one side of the clip plane, and %v on the other", left, right)
	}
	must(y.Add(scene.Instance{Mesh: scene.Plane(99, 99, shaded(scene.Matte(0, 0, 0), &scene.Shader{
		GLSL: `uniform sampler2D other;
void setSurface(inout MaterialSurface s) { s.color = fromSRGB(textureLod(other, s.screen, 0.0).rgb) / s.exposure;
s.unlit = true; }`,
	})), Transform: geom.Translate(0, 5, 0)}))
	f = small()
	f.Exposure = 3
	if got, _ := r.draw(y.Scene, f); differing(got, want, 2) > 0 {
		t.Errorf("%.3f of the pixels differ", differing(got, want, 2))
	}
}

func TestEveryMipmapOfAViewHasItsLastPicture(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "a view that changes")
	card := s.Place(swatch.Card(99, swatch.Paint(white())), 0, 0, 0)
	check(s.SetPasses(render.Pass{Name: "levels", View: "main", Place: render.AfterToneMapping, Shader: &scene.Shader{
		GLSL: "uniform sampler2D other; vec4 shadePixel(vec2 p) { return textureLod(other, vec2(0.5), p.x / 10.0); }",
	}}))
	other := s.frame
	s.frame.Name, other.Name = "main", "other"
	for _, c := range []struct {
		size  int
		color vec3
	}{{16, red()}, {16, vec3{0, 1, 0}}, {40, vec3{0, 0, 1}}, {8, red()}, {8, white()}} {
		check(s.SetTint(card, c.color))
		other.Width, other.Height = c.size, c.size
		s.draw(s.Scene, other)
		s.shoot()
		for x := float32(-3.9); x < 4; x++ { // each is a level further down
			s.sees(x, 0, c.color)
		}
	}
}

// Shaders with the same code share a program, and so its uniforms.
func TestAUniformThatIsNotGivenHasItsInitialValue(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "initial values")
	given := []map[string][]float32{{"ink": {0, 1, 0}}, {}, {"more": {0, 0, 0, 0, 1, 0}}, {"more": {0, 1, 0}}}
	for i, params := range given {
		s.Place(swatch.Card(1, shaded(swatch.Paint(white()), &scene.Shader{
			GLSL: `uniform vec3 ink = vec3(1, 0, 0);
uniform vec3 more[2] = vec3[2](vec3(0), vec3(0, 0, 1));
void setSurface(inout MaterialSurface s) { s.color = ink + more[0] + more[1]; }`,
			Params: params,
		})), float32(2*i-3), 0, 0)
	}
	expect := func(colors ...vec3) {
		t.Helper()
		s.shoot()
		for i, want := range colors {
			s.sees(float32(2*i-3), 0, want)
		}
	}
	magenta := vec3{1, 0, 1}
	expect(vec3{0, 1, 1}, magenta, vec3{1, 1, 0}, white())
	for _, params := range given {
		clear(params)
	}
	expect(magenta, magenta, magenta, magenta)
}

func TestPassesAndShadersAreEachReplacedAloneOrNotAtAll(t *testing.T) {
	adding := func(rgb string) string {
		return "vec4 shadePixel(vec2 p) { return vec4(colorAt(p) + vec3(" + rgb + "), 1.0); }"
	}
	own := func(rgb string) render.Pass {
		return render.Pass{Name: "own", Place: render.AfterToneMapping, Shader: &scene.Shader{GLSL: adding(rgb)}}
	}
	file := func(name, text string) *shaders.Set {
		return must(shaders.Load(filepath.Dir(tempFile(t, name, text))))
	}
	blue := file("blue.pass.glsl", "#pragma after tonemap\n"+adding("0, 0, 1"))
	s := newStudio(t, newRig(t, render.Options{Passes: []render.Pass{own("1, 0, 0")}}), "")
	for _, c := range []struct {
		name   string
		change func() error
		fails  bool
		want   vec3
	}{
		{"a pass in a file", func() error { return s.SetShaders(blue) }, false, vec3{1, 0, 1}},
		{"another pass", func() error { return s.SetPasses(own("0, 1, 0")) }, false, vec3{0, 1, 1}},
		{"an invalid pass", func() error { return s.SetPasses(own("1, 0, 0"), render.Pass{}) }, true, vec3{0, 1, 1}},
		{"broken shaders", func() error { return s.SetShaders(file("depth.frag.glsl", "?")) }, true, vec3{0, 1, 1}},
		{"the built-in shaders", func() error { return s.SetShaders(nil) }, false, vec3{0, 1, 0}},
		{"no passes", func() error { return s.SetPasses() }, false, vec3{}},
	} {
		if err := c.change(); (err != nil) != c.fails {
			t.Fatalf("%s: the error is %v", c.name, err)
		}
		s.name = c.name
		s.shoot()
		s.sees(0, 0, c.want)
	}
}

func TestPassesReadWhatTheViewsShow(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	for _, eye := range []*scene.Camera{nil, {Height: 9, Transform: geom.LookAt(vec3{3, 6, 9}, vec3{})}} {
		for view, value := range map[render.View]string{
			render.ViewDepth: "vec3(depthAt(p))", render.ViewNormal: "normalAt(p)", render.ViewID: "vec3(idAt(p) + 1)",
			render.ViewColor: "colorAt(p)",
		} {
			f := small()
			f.Eye, f.View, f.Disable = eye, view, render.OptLOD
			check(r.SetPasses())
			want := r.linear(y.Scene, f)
			check(r.SetPasses(render.Pass{Name: "mine", Shader: &scene.Shader{
				GLSL:   "uniform float k; vec4 shadePixel(vec2 p) { return vec4(k * " + value + ", 1.0); }",
				Params: map[string][]float32{"k": {2}},
			}}))
			f.View = render.ViewColor
			for i, got := range r.linear(y.Scene, f).Pix {
				if !near(got, want.Pix[i].Mul(2), 0.002) {
					t.Fatalf("%v: pixel %d is %v, not twice %v", view, i, got, want.Pix[i])
				}
			}
		}
	}
}

func TestAPassMayLeaveAnyState(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	must(y.Add(scene.Instance{Mesh: pane(vec3{1, 0, 0}, true), Transform: geom.Translate(0, 2, 2)}))
	want, _ := r.draw(y.Scene, f)
	f.Profile = true
	check(r.SetPasses(render.Pass{Name: "untidy", Place: render.AfterOpaque, ReadsSurfaces: true,
		Draw: func(in *render.PassInput) error {
			for unit := range uint32(40) {
				gl.ActiveTexture(gl.TEXTURE0 + unit)
				gl.BindTexture(gl.TEXTURE_RECTANGLE, in.ID)
			}
			gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, 0)
			gl.BindBuffer(gl.ARRAY_BUFFER, 0)
			gl.ColorMask(false, true, false, true)
			return nil
		}}, render.Pass{Name: "elsewhere", View: "other", Draw: func(*render.PassInput) error { return io.EOF }}))
	got, stats := r.draw(y.Scene, f)
	if differing(got, want, 0) > 0 || !slices.ContainsFunc(stats.Costs,
		func(c render.Cost) bool { return c.Pass == "untidy" }) ||
		!slices.ContainsFunc(stats.Timeline, func(s render.Span) bool { return s.Pass == "untidy" }) {
		t.Errorf("%.3f of the pixels differ, and the costs are %v", differing(got, want, 0), stats.Costs)
	}
}

func TestBrokenEffectsLeaveTheRendererUsable(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	want, _ := r.draw(y.Scene, small())
	surface := func(body string, params map[string][]float32) error {
		return y.SetShader(y.character, &scene.Shader{
			Name: "mine.glsl", GLSL: "uniform vec3 tint;\nvoid setSurface(inout MaterialSurface s) {\n" + body + "}",
			Params: params,
		})
	}
	for message, spoil := range map[string]func() error{
		"mine.glsl:3": func() error { return surface("s.color = oops;", nil) },
		"takes 3 numbers": func() error {
			return surface("s.color = tint;",
				map[string][]float32{"tint": {1}})
		},
		`did you mean "tint`:      func() error { return surface("", map[string][]float32{"tnit": {1}}) },
		"did you mean moveVertex": func() error { return surface("} void movevertex() {", nil) },
		"marked as animated":      func() error { return surface("s.alpha = uTime;", nil) },
		"pass.glsl:2": func() error {
			return r.SetPasses(render.Pass{Name: "p", Shader: &scene.Shader{Name: "pass.glsl",
				GLSL: "vec4 shadePixel(vec2 p) {\n?}"}})
		},
		`pass "wild"`: func() error {
			return r.SetPasses(render.Pass{Name: "wild", Draw: func(*render.PassInput) error { panic("oops") }})
		},
	} {
		err := spoil()
		if err == nil {
			_, err = r.Draw(t.Context(), y.Scene, small())
		}
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
		check(cmp.Or(r.SetPasses(), y.SetShader(y.character, nil)))
		if got, _ := r.draw(y.Scene, small()); differing(got, want, 0) > 0 {
			t.Errorf("after %q the picture differs", message)
		}
	}
}

func TestDebugLines(t *testing.T) {
	r, s, f := newRig(t, render.Options{}), floorOf(scene.Matte(0, 0, 0)), looking(vec3{0, 5, 5}, vec3{})
	f.Lines = &render.Lines{}
	var shown [3]int
	for i, height := range []float32{1, -1, -1} {
		f.Lines.Reset()
		f.Lines.OnTop = i == 2
		f.Lines.Add(vec3{-1, height, 0}, vec3{1, height, 0}, color.NRGBA{255, 255, 255, 255})
		picture, _ := r.draw(s, f)
		shown[i] = brighterThan(picture, 100)
	}
	if shown[0] == 0 || shown[1] != 0 || shown[2] == 0 {
		t.Errorf("above the floor, below it and on top, it covers %v pixels", shown)
	}
}

func TestASteadyFrameWithEffectsAllocatesNothing(t *testing.T) {
	g, lines := newFairground(t), &render.Lines{}
	r := newRig(t, render.Options{Passes: []render.Pass{
		{Name: "a", Shader: &scene.Shader{GLSL: "vec4 shadePixel(vec2 p) { return vec4(normalAt(p), uTime); }"}},
		{Name: "b", Place: render.AfterToneMapping, ReadsColor: true,
			Draw: func(*render.PassInput) error { return nil }},
	}})
	frames := []render.Frame{
		{Name: "a", Width: 64, Height: 36, Quality: render.QualityLow, Lines: lines, Filter: render.FilterExact},
		{Name: "b", Width: 48, Height: 48, Quality: render.QualityLow, Ambient: render.AmbientOccluded},
	}
	loop := func() {
		for step := range 6 {
			g.amount[0] = float32(step)
			g.stretch(float32(step) / 9)
			lines.Reset()
			lines.AddBox(geom.Box{}.Padded(1), geom.Identity(), color.NRGBA{A: 255})
			for _, f := range frames {
				// With so few characters, a helper may get its first one, and the memory to pose it, in any frame.
				f.Time, f.Cull = float64(step)/60, cull.Serial
				must(r.Draw(t.Context(), g.Scene, f))
			}
		}
	}
	loop()
	loop()
	if places := testkit.Allocations(loop); len(places) > 0 {
		t.Errorf("it allocated in %v", places)
	}
}
