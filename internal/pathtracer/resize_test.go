package pathtracer_test

import (
	"reflect"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

func TestAResizedTracerDrawsWhatANewOneWould(t *testing.T) {
	var s scene.Scene
	_, _ = s.Add(scene.Instance{Mesh: scene.Sphere(1, 8, scene.Matte(1, 1, 1)), Transform: geom.Translate(1, 0, -5)})
	s.Advance(0)
	camera, _ := scene.Camera{}.Resolved()
	build := func(width, height int) *pathtracer.Tracer {
		tracer, err := pathtracer.Build(t.Context(), &s, camera, width, height, nil)
		if err != nil {
			t.Fatal(err)
		}
		return tracer
	}
	large := build(30, 20)
	for _, pair := range [][2]*pathtracer.Tracer{{large.Resized(9, 12), build(9, 12)}, {large, build(30, 20)}} {
		shot := pathtracer.Shot{View: pbr.ViewNormal, Samples: 1}
		got, err := pair[0].Picture(t.Context(), shot)
		if want, _ := pair[1].Picture(t.Context(), shot); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the picture of %v differs; %v", want.Image.Rect, err)
		}
	}
}
