//go:build cgo

package render_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// newTerrace has a sun, a spot and a point light over a ground, and maps so coarse that only rays can score well.
func newTerrace(t *testing.T) *level {
	t.Helper()
	l := newLevel(t, 60, vec3{0, 5, 7}, vec3{})
	l.sun(vec3{-1, 1.2, -0.8})
	l.Put(l.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 50, OuterCone: 1, Transform: geom.LookAt(vec3{3, 7, -5}, vec3{}),
	}))
	l.Put(l.AddLight(scene.Light{Kind: scene.Point, Intensity: 50, Range: 30, Transform: geom.Translate(0, 5, -3)}))
	l.frame.Filter, l.frame.Quality, l.frame.Time = render.FilterExact, render.QualityLow, 1
	return l
}

func (r rig) wantExact(name string, l *level) {
	r.t.Helper()
	for l.frame.Light = range 3 {
		if s := r.score(l); s.wrong > 0.01 {
			r.t.Errorf("%s, light %d: it scores %+v", name, l.frame.Light, s)
		}
	}
}

func TestExactEdgesOfEveryKindOfCaster(t *testing.T) {
	r := newRig(t, render.Options{})
	ball := func() *scene.Mesh { return scene.Sphere(0.8, 16, swatch.Chalk()) }
	act := func(l *level, mesh *scene.Mesh) {
		l.Put(l.AddActor(scene.Actor{
			Model: l.Puppet(mesh), Animation: scene.Loop(0),
			Motion: func(t float64) geom.Affine { return geom.Translate(float32(t), 1, 0) },
		}))
	}
	for name, add := range map[string]func(*level){
		"instances": func(l *level) {
			mesh := ball()
			for i := range 9 {
				l.Put(l.Add(scene.Instance{
					Mesh: mesh, NoCast: i == 4, Transform: geom.Translate(float32(i%3*2-2), 1.5, float32(i/3*2-2)).
						Mul(geom.Rotate(float32(i), vec3{0.6, 0, 0.8})).Mul(geom.Scale(float32(i%2*2-1), 0.3, 1)),
				}))
			}
		},
		"a box squashed flat": func(l *level) { l.box(vec3{0, 1, 0}, vec3{2, 0, 1}) },
		"a mover":             func(l *level) { act(l, ball()) },
		"a skin": func(l *level) {
			mesh := swatch.Bind(ball(), 1, 0)
			for v, p := range mesh.Positions {
				mesh.Influences[0][v].Weights = [4]float32{0.5 - p[0]/2, 0.5 + p[0]/2}
			}
			act(l, mesh)
		},
		"a morph": func(l *level) {
			mesh := ball()
			mesh.Targets = []scene.MorphTarget{{Positions: slices.Clone(mesh.Positions)}}
			act(l, mesh)
		},
		"cut-outs": func(l *level) {
			for i, wrap := range []scene.Wrap{scene.Repeat, scene.Clamp, scene.Mirror} {
				card := fence(1.8)
				m := &card.Material.BaseColorMap
				m.WrapU, m.Nearest, m.Transform = wrap, i == 1, mgl32.HomogRotate2D(0.6).Mul3(mgl32.Scale2D(3, 4))
				card.Material.AlphaCutoff = 0.3
				card.Colors = []mgl32.Vec4{{1, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}}
				l.Place(card, float32(2*i-2), 1.2, -1)
			}
		},
		"wires finer than a texel": func(l *level) { l.Place(fence(2), 0, 1.2, -1) },
	} {
		l := newTerrace(t)
		add(l)
		if name == "wires finer than a texel" {
			// A ray can fall either way at each of very many edges.
			if s := r.score(l); s.wrong > 0.05*s.shaded {
				t.Errorf("%s: it scores %+v", name, s)
			}
			continue
		}
		r.wantExact(name, l)
	}
}

func TestExactEdgesFollowEdits(t *testing.T) {
	r, l := newRig(t, render.Options{}), newTerrace(t)
	l.frame.Width, l.frame.Height = 320, 180
	crate := l.box(vec3{-1, 1, 0}, vec3{1, 1, 1})
	r.wantExact("at first", l)
	check(l.Move(crate, geom.Translate(1, 2, 1)))
	r.wantExact("moved", l)
	for sides := 40; sides > 3; sides /= 3 { // each takes the number of the mesh before
		check(l.Remove(crate))
		crate = l.Place(scene.Sphere(1, sides, swatch.Chalk()), 0, 1.5, 0)
		r.wantExact("replaced", l)
	}
	l.box(vec3{2, 1, 0}, vec3{1, 1, 1})
	check(l.SetHidden(crate, true))
	r.wantExact("hidden", l)
}

func TestCharactersPastTheBudgetKeepTheirMappedShadows(t *testing.T) {
	r, l := newRig(t, render.Options{}), newTerrace(t)
	// Two of these fit the budget. All but a few triangles have no area.
	heavy := swatch.Bind(scene.Sphere(0.8, 16, swatch.Chalk()), 0, 1)
	heavy.Indices = append(heavy.Indices, make([]uint32, 3*100_000)...)
	model := l.Puppet(heavy)
	for i := range 3 {
		l.Put(l.AddActor(scene.Actor{Model: model, Transform: geom.Translate(float32(2*i-2), 1, float32(2-2*i))}))
	}
	exact := r.score(l)
	_, stats := r.draw(l.Scene, l.frame)
	l.frame.Filter = render.FilterPCF
	if mapped := r.score(l); stats.CharactersUntraced != 1 || exact.gross > 0 || exact.wrong > mapped.wrong/2 {
		t.Errorf("%d are untraced; it scores %+v, and the maps alone %+v", stats.CharactersUntraced, exact, mapped)
	}
}

func TestExactEdgesAreSmoothInColour(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, quality := range []render.Quality{render.QualityLow, render.QualityHigh} {
		l := newLevel(t, 12, vec3{0, 3, 0}, vec3{})
		l.Put(l.Add(scene.Instance{
			Mesh: l.cube, Transform: geom.Translate(0, 5, 0).Mul(geom.Rotate(0.2, vec3{0, 1, 0})),
		}))
		l.sun(vec3{0, 1, 0})
		l.frame = render.Frame{Eye: &l.Camera, Width: 200, Height: 200, Samples: 1, Quality: quality,
			Filter: render.FilterExact}
		picture, _ := r.draw(l.Scene, l.frame)
		// The outline is 244 pixels long, and about three in four of those have rays on both sides of it.
		if grey := brighterThan(picture, 20) - brighterThan(picture, picture.Pix[0]-6); grey < 160 || grey > 240 {
			t.Errorf("at %v quality, %d pixels of the edge are grey", quality, grey)
		}
	}
}

func TestARunwayDoesNotShadeItself(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 0.1, vec3{5, 1.7, 5}, vec3{})
	l.Put(l.Add(scene.Instance{Mesh: scene.Plane(20000, 50, swatch.Chalk())}))
	l.box(vec3{0, 0.1, 0}, vec3{0.2, 0.2, 0.2})
	l.Put(l.AddLight(scene.Light{Kind: scene.Point, Intensity: 500, Transform: geom.Translate(15, 5, 19)}))
	l.frame.Filter, l.frame.Quality, l.frame.Width, l.frame.Height = render.FilterExact, render.QualityLow, 320, 180
	l.Camera.Near, l.Camera.FOV = 0, 0
	if s := r.score(l); s.wrong > 0.01 {
		t.Errorf("it scores %+v", s)
	}
}
