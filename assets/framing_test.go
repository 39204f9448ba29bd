package assets_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

func loadText(t *testing.T, o assets.Options, text string) *assets.Stage {
	t.Helper()
	stage, err := assets.Load(t.Context(), testkit.WriteFile(t, t.TempDir(), "s.toml", "version = 1\n"+text), o)
	if err != nil {
		t.Fatal(err)
	}
	return stage
}

func box(size, position string) string {
	return fmt.Sprintf("[[shape]]\ntype = 'box'\nsize = %s\nposition = %s\n", size, position)
}

func TestFramingFitsThePictureAndIgnoresStrays(t *testing.T) {
	subject := geom.Box{Min: vec3{-5, -0.5, -0.5}, Max: vec3{5, 0.5, 0.5}}
	for _, strays := range []string{
		"", box("[200, 1, 200]", "[0, -1, 0]"), box("0.1", "[900, 0, 0]") + box("1", "[0, -300, 50]"),
	} {
		for _, aspect := range []float32{0.4, 1, 2.4} {
			c := loadText(t, assets.Options{Aspect: aspect}, box("[10, 1, 1]", "[0, 0, 0]")+strays).Scene.Cameras()[0]
			var reach float32
			for i := range 8 {
				p := mgl32.TransformCoordinate(subject.Corner(i), c.Projection(aspect).Mul4(c.Transform.Mat4().Inv()))
				reach = max(reach, mgl32.Abs(p[0]), mgl32.Abs(p[1]))
			}
			if reach < 0.8 || reach > 1 {
				t.Errorf("at %v, with strays %q, it reaches %v of the way to the edge", aspect, strays, reach)
			}
		}
	}
	pair := loadText(t, assets.Options{Bare: true}, box("1", "[0, 0, 0]")+box("1", "[50, 0, 0]"))
	if _, box := assets.FramingCamera(pair.Scene, 0); box.Size()[0] != 51 {
		t.Errorf("of two equal things, it frames %v", box)
	}
}

func TestWhatFliesOffDoesNotShrinkTheFirstPicture(t *testing.T) {
	b := testkit.Triangle()
	b.Floats(1, 0, 1)
	b.Floats(3, 0, 0, 0, 0, -500, 0)
	stage, err := assets.Load(t.Context(), write(t, b.GLB(oneMesh+`"nodes":[{"mesh":0}],"animations":[{
	"samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}]`)),
		assets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if eye := stage.Scene.Cameras()[0].Transform.Position(); eye.Len() > 5 {
		t.Errorf("the camera is at %v", eye)
	}
}

func TestExposureDoesNotFollowTheGroundOrTheSky(t *testing.T) {
	const lamp = "[[light]]\ntype = 'point'\nposition = [0, 3, 0]\nintensity = 100\n"
	things := box("1", "[0, 0.5, 0]") + box("1", "[2, 0.5, 0]")
	want := loadText(t, assets.Options{}, lamp+things).Scene.Exposure
	for _, backdrop := range []string{
		box("[20, 1, 20]", "[0, -0.5, 0]"), box("[2000, 100, 2000]", "[0, -50, 0]"), box("5000", "[0, 0, 0]"),
	} {
		if got := loadText(t, assets.Options{}, lamp+things+backdrop).Scene.Exposure; got != want || want == 0 {
			t.Errorf("with %q it is %v, and without %v", backdrop, got, want)
		}
	}
}
