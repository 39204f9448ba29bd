//go:build cgo

package render_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// These tests change several things at once, or change how a scene is described and not what it shows.

// TestCachedEqualsFreshThroughRandomEdits uses a low sun, so that casters far off the screen shade what a camera sees.
func TestCachedEqualsFreshThroughRandomEdits(t *testing.T) {
	cached := newRig(t, render.Options{})
	fresh := cached.second(render.Options{})
	for seed := range uint64(3) {
		random, s := rand.New(rand.NewPCG(seed, 1)), &scene.Scene{}
		near := func(spread float32) float32 { return spread * (2*random.Float32() - 1) }
		post := scene.Box(vec3{0.5, 3, 0.5}, scene.Matte(1, 1, 1))
		add := func(x, z float32) scene.Handle {
			return must(s.Add(scene.Instance{Mesh: post, Transform: geom.Translate(x, 1.5, z)}))
		}
		must(s.Add(scene.Instance{Mesh: scene.Plane(400, 400, post.Material)}))
		must(s.AddLight(scene.Light{Intensity: 2, Transform: geom.LookAt(vec3{1, 0.4, 0.2}, vec3{})}))
		must(s.AddLight(scene.Light{Kind: scene.Point, Intensity: 60, Range: 14, Transform: geom.Translate(0, 4, 0)}))
		var cameras [2]scene.Handle
		for i := range cameras {
			cameras[i] = must(s.AddCamera(scene.Camera{Transform: geom.LookAt(vec3{0, 9, float32(1 + 8*i)}, vec3{})}))
		}
		posts := []scene.Handle{add(1, 1)}
		f := render.Frame{Width: 96, Height: 54, Quality: render.QualityLow}
		for step := range 40 {
			switch some := posts[random.IntN(len(posts))]; random.IntN(7) {
			case 0:
				to := geom.LookAt(vec3{0, 5, 1}, vec3{near(9), 0, near(9)})
				check(s.Move(cameras[f.Camera], to))
			case 1:
				posts = append(posts, add(near(9), near(9)), add(near(9), near(9)))
			case 2: // one in view, among more far-off ones than the culler keeps boxes for
				for i := range 400 {
					if add(150+near(9), 150+near(9)); i == 300 {
						posts = append(posts, add(near(2), near(2)))
					}
				}
			case 3:
				check(s.SetHidden(some, random.IntN(2) == 0))
			case 4:
				check(s.Move(some, geom.Translate(near(9), 1.5, near(9))))
			case 5:
				f.Camera = 1 - f.Camera
			}
			cached.draw(s, f)
			got, _ := cached.draw(s, f)
			plain := f
			plain.Disable = render.OptCache
			if want, _ := fresh.draw(s, plain); differing(got, want, 0) > 0 {
				t.Fatalf("with seed %d, step %d differs from a fresh frame", seed, step)
			}
		}
	}
}

// TestAnEditOffScreenReachesAKeptMap turns the camera, which leaves a far lamp's maps as they are.
func TestAnEditOffScreenReachesAKeptMap(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 60, vec3{0, 6, 0}, vec3{6, 0, 0})
	l.Camera.FOV, l.frame = 0.4, render.Frame{Eye: &l.Camera, Width: 64, Height: 64, Quality: render.QualityLow}
	l.Put(l.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 9000, Range: 200, OuterCone: 0.2, Transform: geom.LookAt(vec3{0, 60, 1}, vec3{}),
	}))
	l.box(vec3{25, 2, 25}, vec3{1, 4, 1}) // so that the scene's bounds stay as they are
	for range 3 {
		r.draw(l.Scene, l.frame)
	}
	l.box(vec3{-6, 1, 0}, vec3{1, 0.2, 1})
	r.draw(l.Scene, l.frame)
	l.Camera.Transform = geom.LookAt(vec3{0, 6, 0}, vec3{-6, 0, 0})
	got, _ := r.draw(l.Scene, l.frame)
	if want, _ := r.second(render.Options{}).draw(l.Scene, l.frame); differing(got, want, 0) > 0 {
		t.Error("the new caster's shadow is missing")
	}
}

// TestTheDescriptionOfAPlaceDoesNotShow draws one ball under a panorama. Its mesh is of another size, turned or
// mirrored, and its transform undoes that. Then the whole scene is turned with its sky.
func TestTheDescriptionOfAPlaceDoesNotShow(t *testing.T) {
	r := newRig(t, render.Options{})
	describe := func(inMesh, back geom.Affine, turn float32) (pictures []*linear.Image, triangles int) {
		s, whole := swatch.NewStudio(t), geom.Rotate(turn, vec3{0, 1, 0})
		s.Environment.Ambient, s.Environment.Rotation = 1, turn
		s.Environment.Panorama = s.Panorama(func(d vec3) vec3 { return white().Mul(0.1 + 9*max(d[0]+d[2]-1.1, 0)) })
		ball := scene.Sphere(2, 64, swatch.Chalk())
		for i := range ball.Positions {
			ball.Positions[i], ball.Normals[i] = inMesh.Point(ball.Positions[i]),
				inMesh.Normal(ball.Normals[i]).Normalize()
		}
		if inMesh.Mirrors() {
			slices.Reverse(ball.Indices)
		}
		nested := must(scene.NewModel(scene.ModelSpec{Nodes: []scene.Node{{
			Joint:  anim.Joint{Parent: anim.NoParent},
			Meshes: []*scene.Mesh{must(ball.Prepared(t.Context()))}, Copies: []geom.Affine{back},
		}}}))
		s.Put(s.AddActor(scene.Actor{Model: nested, Transform: whole}))
		s.Put(s.AddLight(scene.Light{Intensity: 1, Transform: whole.Mul(geom.LookAt(vec3{-1, 1, 1}, vec3{}))}))
		s.Camera.Transform = whole.Mul(s.Camera.Transform)
		f := render.Frame{Eye: &s.Camera, Width: 48, Height: 48, Quality: render.QualityLow, Linear: true}
		_, stats := r.draw(s.Scene, f)
		traced := must(reference.Render(t.Context(), s.Scene, reference.Options{
			Eye: f.Eye, Width: 48, Height: 48, PathTraced: true, Samples: 64,
		}))
		return []*linear.Image{must(r.LinearImage()), traced.Linear}, stats.Triangles - stats.ShadowTriangles
	}
	want, wantTriangles := describe(geom.Identity(), geom.Identity(), 0)
	for name, c := range map[string]struct {
		inMesh, back geom.Affine
		turn         float32
	}{
		"small":    {geom.Scale(0.01, 0.01, 0.01), geom.Scale(100, 100, 100), 0},
		"large":    {geom.Scale(64, 64, 64), geom.Scale(1.0/64, 1.0/64, 1.0/64), 0},
		"mirrored": {geom.Scale(-1, 1, 1), geom.Scale(-1, 1, 1), 0},
		"turned":   {geom.Rotate(1, vec3{1, 0, 0}), geom.Rotate(-1, vec3{1, 0, 0}), 2},
	} {
		got, triangles := describe(c.inMesh, c.back, c.turn)
		for i := range got {
			if a, b := meanOf(got[i])[0], meanOf(want[i])[0]; mgl32.Abs(a/b-1) > 0.01 {
				t.Errorf("%s: renderer %d gives %v, and %v for the plain scene", name, i, a, b)
			}
		}
		if triangles > 2*wantTriangles || 2*triangles < wantTriangles {
			t.Errorf("%s: it has %d triangles, and the plain scene %d", name, triangles, wantTriangles)
		}
	}
}

// TestAnOrthographicCameraSeesWhatAFarOneDoes covers every pass: SSAO, the sky, glass and blending.
func TestAnOrthographicCameraSeesWhatAFarOneDoes(t *testing.T) {
	const far, height = 600, 9
	r, y := newRig(t, render.Options{}), newYard(t)
	y.Environment.AmbientReach = 1.5
	glass, veil := swatch.Finishes(white())["marble"], scene.Matte(0, 1, 0)
	veil.Alpha, veil.BaseColor[3] = scene.Blend, 0.5
	must(y.Add(scene.Instance{Mesh: scene.Sphere(1, 24, glass), Transform: geom.Translate(2, 1, 3)}))
	must(y.Add(scene.Instance{Mesh: scene.Sphere(1, 24, veil), Transform: geom.Translate(-3, 1, -2)}))
	from := vec3{0.2, 0.6, 0.8}.Normalize()
	flat := scene.Camera{Height: height, Transform: geom.LookAt(from.Mul(30), vec3{})}
	narrow := scene.Camera{FOV: height / float32(far), Near: far - 30, Transform: geom.LookAt(from.Mul(far), vec3{})}
	for _, view := range []render.View{render.ViewColor, render.ViewAmbient, render.ViewNormal, render.ViewShadow} {
		f := render.Frame{Width: 160, Height: 90, Samples: 1, View: view, Ambient: render.AmbientOccluded, Eye: &narrow}
		want, _ := r.draw(y.Scene, f)
		f.Eye = &flat
		if got, _ := r.draw(y.Scene, f); differing(got, want, 16) > 0.03 {
			t.Errorf("in the view %v, %.1f%% of the pixels differ", view, 100*differing(got, want, 16))
		}
	}
}

func TestTwoViewsOfAStillSceneKeepTheirMaps(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	must(y.AddCamera(scene.Camera{Transform: geom.LookAt(vec3{12, 3, -4}, vec3{})}))
	for frame := range 10 {
		f.Camera = frame % 2
		if _, stats := r.draw(y.Scene, f); frame >= 4 && stats.ShadowViewsDrawn > 0 || stats.ShadowViews == 0 {
			t.Errorf("frame %d drew %d of %d maps", frame, stats.ShadowViewsDrawn, stats.ShadowViews)
		}
	}
}

func TestEveryViewLearnsOfEditsAndSettingsThatItSatOut(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	must(y.AddCamera(scene.Camera{Transform: geom.LookAt(vec3{9, 5, -4}, vec3{})}))
	path := tempFile(t, "depth.frag.glsl", "void main() { discard; }")
	var o render.Options
	for _, change := range []func(){
		func() { must(y.Add(scene.Instance{Mesh: y.box, Transform: geom.Translate(2, 1, -1)})) },
		func() { o.Shaders = must(shaders.Load(filepath.Dir(path))); check(r.SetShaders(o.Shaders)) },
	} {
		for frame := range 6 {
			f.Camera = frame % 2
			r.draw(y.Scene, f)
		}
		change()
		for _, f.Camera = range []int{0, 1} {
			kept, _ := r.draw(y.Scene, f)
			if fresh, _ := r.second(o).draw(y.Scene, f); differing(kept, fresh, 0) > 0 {
				t.Errorf("camera %d has stale maps", f.Camera)
			}
		}
	}
}

// Views whose settings need other programs each keep their own record of how to draw every mesh.
func TestViewsOfDifferentStylesLearnOfMeshesThatAreReplaced(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "")
	frames := []render.Frame{s.frame, s.frame, s.frame}
	frames[0].Name, frames[1].Name, frames[2].Name = "plain", "clipped", "albedo"
	frames[1].ClipPlane, frames[2].View = geom.Plane{Normal: vec3{1, 0, 0}, D: 3.5}, render.ViewAlbedo
	s.Place(swatch.Card(8, swatch.Paint(white())), 0, 0, -1)
	for step, color := range []vec3{red(), {0, 1, 0}, {0, 0, 1}, red()} {
		mesh, beside := swatch.Card(1, swatch.Paint(color)), white()
		if step%2 == 1 {
			mesh, beside = scene.Sphere(3, 8, mesh.Material), color
		}
		h := s.Place(mesh, 0, 0, 0)
		for i := range frames { // each in turn is the first to be drawn after the edit
			s.frame = frames[(step+i)%len(frames)]
			s.name = s.frame.Name
			s.shoot()
			s.sees(0, 0, color)
			s.sees(2, 0, beside)
		}
		check(s.Remove(h))
	}
}

func TestEachSideOfThePictureMayChangeAlone(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	f.Ambient = render.AmbientOccluded
	for _, size := range [][2]int{{96, 54}, {96, 120}, {60, 120}} {
		f.Width, f.Height = size[0], size[1]
		kept, _ := r.draw(y.Scene, f)
		if fresh, _ := r.second(render.Options{}).draw(y.Scene, f); differing(kept, fresh, 0) > 0 {
			t.Errorf("at %v it is not a fresh renderer's picture", size)
		}
	}
}

func TestTwoMirrorsCancel(t *testing.T) {
	r, mirror := newRig(t, render.Options{}), anim.At(0, 0, 0)
	mirror.Scale[0] = -1
	card := scene.Plane(2, 2, scene.Matte(1, 1, 1))
	card.Material.Unlit = true
	skinned := scene.Box(vec3{0.01, 0.01, 0.01}, card.Material) // which makes the card a character's prop
	skinned.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: mgl32.Vec4{1}}},
		len(skinned.Positions))}
	model := must(scene.NewModel(scene.ModelSpec{Nodes: []scene.Node{
		{
			Joint: anim.Joint{Parent: anim.NoParent, Rest: anim.At(0, 0, 0)}, Meshes: []*scene.Mesh{skinned},
			Skin: &scene.Skin{Joints: []int{0}, InverseBind: []geom.Affine{geom.Identity()}},
		},
		{Joint: anim.Joint{Parent: 0, Rest: mirror}, Meshes: []*scene.Mesh{card}},
	}}))
	for _, x := range []float32{1, -1} {
		s, f := &scene.Scene{}, small()
		must(s.AddActor(scene.Actor{Model: model, Transform: geom.Scale(x, 1, 1)}))
		f.Eye = &scene.Camera{Transform: geom.LookAt(vec3{0, 3, 1}, vec3{})}
		if picture, _ := r.draw(s, f); picture.RGBAAt(f.Width/2+9, f.Height/2).R != 255 {
			t.Errorf("scaled by %v, the card's front is culled", x)
		}
	}
}

func TestASecondTraceHasTheEditsSinceTheFirst(t *testing.T) {
	edit := func(y yard) {
		check(y.Move(y.crate, geom.Translate(-5, 1, -4)))
		check(y.Remove(y.Owner(23)))
		check(y.SetTint(y.Owner(0), vec3{1, 0.2, 1}))
	}
	traced, fresh, f := newYard(t), newYard(t), small()
	trace(traced.Scene, f)
	edit(traced)
	edit(fresh)
	if share := differing(trace(traced.Scene, f).Image, trace(fresh.Scene, f).Image, 0); share > 0 {
		t.Errorf("%.2f%% of the picture differs", 100*share)
	}
}

func TestSmallLampsAllOverAWidePictureLightWhatTheRayTracerDoes(t *testing.T) {
	r, s := newRig(t, render.Options{}), &scene.Scene{}
	must(s.Add(scene.Instance{Mesh: scene.Plane(60, 60, scene.Matte(1, 1, 1))}))
	for i := range 150 {
		must(s.AddLight(scene.Light{
			Kind: scene.Point, Intensity: 0.3, Range: 1, NoShadow: true,
			Transform: geom.Translate(float32(i%15)*1.9-13, 0.4, float32(i/15)*1.3-7),
		}))
	}
	for _, height := range []float32{0, 9} {
		f := small()
		f.Width, f.Eye = 400, &scene.Camera{Transform: geom.LookAt(vec3{0, 6, 6}, vec3{}), Height: height}
		if picture, _ := r.draw(s, f); differing(picture, trace(s, f).Image, 3) > 0.001 {
			t.Errorf("with a height of %v, %.1f%% differs", height, 100*differing(picture, trace(s, f).Image, 3))
		}
	}
}

func TestBlendedPanesAreDrawnFromBackToFrontFromEverySide(t *testing.T) {
	r, s := newRig(t, render.Options{}), &scene.Scene{}
	for i, color := range []vec3{{1, 0, 0}, {0, 1, 0}} {
		m := scene.Matte(color.Elem())
		m.Unlit, m.Alpha, m.BaseColor[3] = true, scene.Blend, 0.8
		must(s.Add(scene.Instance{Mesh: scene.Box(vec3{2, 2, 0.1}, m), Transform: geom.Translate(0, 0.1*float32(i),
			float32(i))}))
	}
	for z, nearer := range map[float32]int{-5: 0, 5: 1} {
		f := small()
		f.Eye = &scene.Camera{Transform: geom.LookAt(vec3{0, 0, z}, vec3{})}
		picture, _ := r.draw(s, f)
		if p := picture.Pix[picture.PixOffset(f.Width/2, f.Height/2):]; p[nearer] <= p[1-nearer] {
			t.Errorf("from z = %v the middle is %v", z, p[:3])
		}
	}
}
