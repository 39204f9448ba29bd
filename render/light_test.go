//go:build cgo

package render_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func (r rig) linear(s *scene.Scene, f render.Frame) *linear.Image {
	r.t.Helper()
	f.Linear = true
	r.draw(s, f)
	return must(r.LinearImage())
}

// holds checks the linear value at a point, in both renderers.
func (s *studio) holds(x, y float32, want vec3, within float32) {
	s.t.Helper()
	for name, p := range map[string]*linear.Image{"drawn": s.linear(s.Scene, s.frame),
		"traced": trace(s.Scene, s.frame).Linear} {
		if got := p.At(swatch.Size/2+int(10*x), swatch.Size/2-int(10*y)); !(got.Sub(want).Len() <= within) {
			s.t.Errorf("%s, %s: at %v, %v it holds %v, and should hold %v", s.name, name, x, y, got, want)
		}
	}
}

func TestMaterialsVanishInAFurnaceAndMatchTheReferenceUnderAPanorama(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a shader for each")
	}
	r := newRig(t, render.Options{})
	colored := swatch.Finishes(vec3{0.9, 0.6, 0.3})
	for name, m := range swatch.Finishes(white()) {
		s := newStudio(t, r, name)
		s.Furnace(true)
		s.Ball(m)
		for _, patch := range swatch.Patches(s.linear(s.Scene, s.frame)) {
			if !(patch.Sub(white()).Len() < 0.005) {
				t.Fatalf("%s: in a furnace it is %v", name, patch)
			}
		}
		s = newStudio(t, r, name)
		s.Evening(2)
		s.Ball(colored[name])
		// A mirror's highlight is smaller than a pixel. The rasteriser filters it, and one ray to a pixel does not.
		if sun, _ := s.SkySun(); m.Roughness > 0.4 && name != "varnished" {
			s.Put(s.AddLight(sun))
		}
		s.Camera = scene.Camera{FOV: 0.68, Transform: geom.Translate(0, 0, 12)}
		want, worst := swatch.Patches(trace(s.Scene, s.frame).Linear), float32(0)
		for i, got := range swatch.Patches(s.linear(s.Scene, s.frame)) {
			worst = max(worst, got.Sub(want[i]).Len()/want[i].Len())
		}
		if t.Logf("%s: %.1f%%", name, 100*worst); !(worst < 0.01 || name == "frosted" && worst < 0.06) {
			t.Errorf("%s: a patch is %.1f%% from the reference's", name, 100*worst)
		}
	}
}

func exposureAndLinearLight(s *studio) {
	glowing := swatch.Chalk()
	glowing.Emissive, s.frame.Exposure = vec3{1e6, 3, 0.25}, 2
	s.Place(swatch.Card(1, glowing), 0, 0, 0)
	s.Place(swatch.Card(1, swatch.Paint(vec3{0.45, 0, 0})), 2, 0, 0)
	s.holds(0, 0, vec3{2e6, 6, 0.5}, 0.5)
	s.holds(2, 0, vec3{0.9, 0, 0}, 1e-5)
	s.shoot()
	s.sees(2, 0, vec3{243.0 / 255, 0, 0}) // which is not tone mapped
	if _, err := s.LinearImage(); err == nil {
		s.t.Error("a frame that kept no linear picture gave one")
	}
}

func TestAnEdgeBesideABrightLightIsSmoothInEitherTarget(t *testing.T) {
	s, glowing := newStudio(t, newRig(t, render.Options{}), "edge"), swatch.Chalk()
	glowing.Emissive, s.frame.Samples = white().Mul(1e5), 4
	s.Place(swatch.Card(2, glowing), 0, 0, 0)
	s.shoot()
	direct := s.picture
	pane := swatch.Paint(red())
	pane.Alpha, pane.BaseColor[3] = scene.Blend, 0.5
	s.Place(swatch.Card(1, pane), 50, 0, 0) // out of view, but now the target is linear
	s.shoot()
	s.sees(1, 0, white().Mul(0.5))
	if share := differing(direct, s.picture, 1); share > 0 {
		t.Errorf("%.2f%% differs between the targets", 100*share)
	}
}

// trench has a floor that faces the camera, and a wall that rises from it at X = 0.
func (s *studio) trench(wall scene.Instance) {
	s.Place(swatch.Card(20, swatch.Chalk()), 0, 0, 0)
	wall.Mesh, wall.Transform = scene.Box(vec3{6, 20, 2}, swatch.Chalk()), geom.Translate(3.05, 0, 1)
	s.Put(s.Add(wall))
	s.frame.Ambient = render.AmbientOccluded
}

// besideWall is the share of the sky that a floor sees, at a share of the reach from a tall wall. The rays that hit
// lie over a segment of the unit disc.
func besideWall(share float64) vec3 {
	return white().Mul(float32(1 - (math.Acos(share)-share*math.Sqrt(1-share*share))/math.Pi))
}

func ambientView(s *studio) {
	s.trench(scene.Instance{})
	s.holds(-0.5, 0, besideWall(0.55/(0.6*4.05)), 0.15)
	s.holds(-3.5, 0, white(), 0)
	s.holds(0.2, 0, white(), 0.01) // the wall's top gets none of it
	s.Environment.AmbientReach = 1.6
	s.holds(-0.5, 0, besideWall(0.55/1.6), 0.1)
	s.holds(-2.2, 0, white(), 0)
	s.frame.Ambient = render.AmbientFlat
	s.holds(-0.5, 0, white(), 0)
}

func ambientShadows(s *studio) {
	s.Furnace(false)
	s.trench(scene.Instance{})
	open := trace(s.Scene, s.frame).Linear.At(0, 0)
	s.holds(-0.5, 0, open.Mul(besideWall(0.55 / (0.6 * 4.05))[0]), 0.08)
}

func TestWhatIsFarInFrontOrDoesNotCastLeavesNoAmbientShadow(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "halo")
	s.frame.View = render.ViewAmbient
	s.trench(scene.Instance{NoCast: true})
	s.Place(swatch.Card(1, swatch.Chalk()), -2, 0, 6)
	s.Place(swatch.Card(1, swatch.Chalk()), -2, 3, 0.3)
	s.holds(-0.3, -2, white(), 0)
	s.holds(-2, -0.7, white(), 0)
	s.Put(s.Add(scene.Instance{Mesh: swatch.Card(1, swatch.Chalk()), Transform: geom.Translate(-3, 3, 0.01),
		NoReceive: true}))
	s.holds(-2.7, 3, white(), 0)
}

func TestAmbientShadowsRemoveMostOfFlatsError(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	f := render.Frame{Width: 480, Height: 270, View: render.ViewAmbient, Quality: render.QualityLow}
	flat := r.linear(y.Scene, f)
	f.Ambient = render.AmbientOccluded
	truth := trace(y.Scene, f).Linear
	ours, theirs := must(pathtracer.Differ(r.linear(y.Scene, f), truth)).Mean, must(pathtracer.Differ(flat, truth)).Mean
	if t.Logf("%.4f of %.4f", ours, theirs); !(ours < 0.38*theirs) {
		t.Errorf("the mean error is %.4f, and flat it is %.4f", ours, theirs)
	}
}

// slope adds a blue card that leans by 30°, behind a pane of glass and another that is faint.
func (s *studio) slope() {
	s.Place(swatch.Card(1, swatch.Finishes(red())["marble"]), 1, 0, 3)
	faint := swatch.Paint(red())
	faint.Alpha, faint.BaseColor[3] = scene.Blend, 0.5
	s.Place(swatch.Card(1, faint), 1, 0, 4)
	s.Put(s.Add(scene.Instance{
		Mesh: swatch.Card(4, scene.Matte(0, 0.25, 1)), Transform: geom.Rotate(mgl32.DegToRad(30), vec3{0, 1, 0}),
	}))
}

// dataView checks what the slope holds and shows, and that the sky holds 0.
func dataView(held, shown vec3) func(*studio) {
	return func(s *studio) {
		s.Environment, s.frame.Exposure = scene.Daylight(), 3
		s.slope()
		s.holds(1, 0, held, 1e-4)
		s.holds(3, 3, vec3{}, 0)
		s.shoot()
		s.sees(1, 0, shown)
		s.picture = trace(s.Scene, s.frame).Image
		s.sees(1, 0, shown)
	}
}
