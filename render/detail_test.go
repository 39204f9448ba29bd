//go:build cgo

package render_test

import (
	"image"
	"math"
	"testing"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// strays counts the pixels of a picture whose red is like that of none within one of them in another.
func strays(a, b *image.RGBA) (n int) {
	for y := 1; y < a.Rect.Dy()-1; y++ {
		for x := 1; x < a.Rect.Dx()-1; x++ {
			like := false
			for i := range 9 {
				like = like || a.RGBAAt(x, y).R > 127 == (b.RGBAAt(x+i%3-1, y+i/3-1).R > 127)
			}
			if !like {
				n++
			}
		}
	}
	return n
}

func TestLevelsMoveNoOutlineByMoreThanAPixel(t *testing.T) {
	r, material := newRig(t, render.Options{}), swatch.Chalk()
	material.Unlit = true
	ball := must(scene.Sphere(0.01, 64, material).Prepared(t.Context()))
	// A character's mesh is often in other units than its joints, and a clip may enlarge it too.
	grown := anim.Track{Channel: anim.Scale, Times: []float32{0}, Values: []float32{100, 100, 100}}
	skinned := must(swatch.Bind(scene.Sphere(0.01, 64, material), 1, 0).Prepared(t.Context()))
	for _, height := range []float32{0, 60} {
		l := newLevel(t, 0.01, vec3{0, 9, 0}, vec3{0, 9, -1})
		l.Camera.Height, l.Camera.FOV, l.frame.Samples = height, 1.6, 1
		model := l.Model(scene.ModelSpec{Clips: []anim.ClipSpec{{Tracks: []anim.Track{grown}}}, Nodes: []scene.Node{{
			Joint: anim.Joint{Parent: anim.NoParent}, Meshes: []*scene.Mesh{skinned},
			Skin: &scene.Skin{Joints: []int{0, 0}, InverseBind: []geom.Affine{geom.Scale(3, 3, 3), geom.Identity()}},
		}}})
		for i := float32(0); i < 8; i++ {
			x, z := (i-3.5)*(3+i), -12-5*i
			l.Put(l.Add(scene.Instance{Mesh: ball, Transform: geom.Translate(x, 15, z).Mul(geom.Scale(100, 400, 100))}))
			l.Put(l.AddActor(scene.Actor{Model: model, Animation: scene.Loop(0), Transform: geom.Translate(x, 2, z)}))
		}
		got, few := r.draw(l.Scene, l.frame)
		l.frame.Disable = render.OptLOD
		want, all := r.draw(l.Scene, l.frame)
		l.frame.Disable, l.frame.Filter = 0, render.FilterExact
		_, exact := r.draw(l.Scene, l.frame)
		if n := strays(got, want) + strays(want, got); n > 0 || 4*few.Triangles > all.Triangles ||
			exact.Triangles != all.Triangles {
			t.Errorf("%d pixels are out, with %d triangles of %d, and %d for exact", n, few.Triangles, all.Triangles,
				exact.Triangles)
		}
	}
}

// terrain is a rolling ground of one mesh, 128 m wide.
func terrain() *scene.Mesh {
	const side = 128
	m := &scene.Mesh{Material: swatch.Chalk()}
	for i := range uint32((side + 1) * (side + 1)) {
		x, z := float64(i%(side+1))-side/2, side/2-float64(i/(side+1))
		m.Positions = append(m.Positions, vec3{float32(x), float32(0.4 * math.Sin(x/3) * math.Cos(z/4)), float32(z)})
		if i%(side+1) < side && i/(side+1) < side {
			m.Indices = append(m.Indices, i, i+1, i+side+2, i, i+side+2, i+side+1)
		}
	}
	return m
}

// TestLevelsThatDifferGiveNoAcne has the picture far coarser than the maps, and then the reverse.
func TestLevelsThatDifferGiveNoAcne(t *testing.T) {
	r, ground := newRig(t, render.Options{}), must(terrain().Prepared(t.Context()))
	for _, f := range []render.Frame{{Width: 160, Height: 90}, {Width: 960, Height: 540, Quality: render.QualityLow}} {
		var s scene.Scene
		must(s.Add(scene.Instance{Mesh: ground}))
		must(s.AddLight(scene.Light{Intensity: 1, Transform: geom.LookAt(vec3{1, 0.6, 0.3}, vec3{})}))
		f.Eye, f.View = &scene.Camera{Transform: geom.LookAt(vec3{0, 50, 20}, vec3{}), FOV: 0.9}, render.ViewShadow
		mask, stats := r.draw(&s, f)
		lit := image.NewRGBA(mask.Rect)
		for i := range lit.Pix {
			lit.Pix[i] = 255
		}
		if d := differing(mask, lit, 8); d > 0 || stats.Triangles > 4*len(ground.Indices)/3 {
			t.Errorf("at %d wide, %.2f%% is in a false shadow, with %d triangles", f.Width, 100*d, stats.Triangles)
		}
	}
}

func TestALargeMeshIsCulledInPieces(t *testing.T) {
	r := newRig(t, render.Options{})
	shoot := func(ground *scene.Mesh, wall bool, off render.Optimization) (*image.RGBA, render.Stats) {
		l := newLevel(t, 0.01, vec3{0, 3, 20}, vec3{0, 0, 0})
		l.frame.Disable = render.OptLOD | off
		l.Place(ground, 0, 0, 0)
		l.sun(vec3{1, 0.1, 0})
		if wall {
			l.box(vec3{0, 0, 8}, vec3{40, 20, 1})
		}
		return r.draw(l.Scene, l.frame)
	}
	prepared := must(terrain().Prepared(t.Context()))
	for wall, most := range map[bool]int{false: 20_000, true: 6000} { // of 32,768
		got, cut := shoot(prepared, wall, 0)
		loose, _ := shoot(prepared, wall, render.OptTight|render.OptOcclusion)
		want, whole := shoot(terrain(), wall, 0) // its maps may be fitted a little differently
		if seen := (cut.Triangles - cut.ShadowTriangles) / 2; seen > most ||
			differing(got, loose, 0) > 0 || differing(got, want, 0) > 0.0002 ||
			2*cut.ShadowTriangles > whole.ShadowTriangles {
			t.Errorf("%.3f%% and %.3f%% differ, with %d triangles seen, and %d in maps against %d",
				100*differing(got, loose, 0), 100*differing(got, want,
					0), seen, cut.ShadowTriangles, whole.ShadowTriangles)
		}
	}
}

func TestAMeshThatIsChangedAfterPreparingIsDrawnAsItIs(t *testing.T) {
	r, ball := newRig(t, render.Options{}), must(scene.Sphere(1, 32, swatch.Chalk()).Prepared(t.Context()))
	for name, change := range map[string]func(m *scene.Mesh){
		"colour":  func(m *scene.Mesh) { m.Material.BaseColor[0] = 0 },
		"indices": func(m *scene.Mesh) { m.Indices = m.Indices[:300] },
		"texture": func(m *scene.Mesh) { m.Material.BaseColorMap.Image = image.NewNRGBA(image.Rect(0, 0, 1, 1)) },
		"normals": func(m *scene.Mesh) { m.Normals = nil },
	} {
		l, m := newLevel(t, 0.01, vec3{0, 9, 90}, vec3{0, 9, 0}), *ball
		m.Material = new(*ball.Material)
		change(&m)
		l.Place(&m, 0, 9, 0)
		// The ground has 12 triangles, and each is drawn twice.
		if _, stats := r.draw(l.Scene, l.frame); stats.Triangles == 2*(len(m.Indices)/3+12) == (name == "colour") {
			t.Errorf("with its %s changed, %d triangles were drawn", name, stats.Triangles)
		}
	}
}

func TestALampInsideAClosedMeshIsShutIn(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 30, vec3{0, 6, 6}, vec3{})
	ball := must(scene.Sphere(0.5, 24, swatch.Chalk()).Prepared(t.Context()))
	l.Place(ball, 0, 2, 0)
	l.Put(l.Add(scene.Instance{Mesh: ball, Transform: geom.Translate(2, 1, 0).Mul(geom.Scale(-1, 1, 1))}))
	lamp := l.Put(l.AddLight(scene.Light{Kind: scene.Point, Intensity: 9, Range: 20,
		Transform: geom.Translate(0, 2, 0)}))
	if s := r.score(l); s.wrong > 0 || s.shaded < 99 {
		t.Errorf("inside, it scores %+v", s)
	}
	check(l.Move(lamp, geom.Translate(0, 4, 1)))
	if s := r.score(l); s.gross > 0.01 {
		t.Errorf("outside, it scores %+v", s)
	}
}
