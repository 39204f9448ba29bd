package assets

import (
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/scene"
)

func TestPreparingReportsProgressWithinAMesh(t *testing.T) {
	ball, box := scene.Sphere(1, 128, scene.Matte(1, 1, 1)), scene.Box([3]float32{1, 1, 1}, scene.Matte(1, 1, 1))
	want, steps := (len(ball.Indices)+len(box.Indices))/3, []int{0}
	s := newStage("", Options{Progress: func(done, total int) {
		if last := steps[len(steps)-1]; total != want || done <= last || done > last+want/5 {
			t.Errorf("it went from %d to %d of %d, for %d triangles", last, done, total, want)
		}
		steps = append(steps, done)
	}})
	if err := s.prepare(t.Context(), []*scene.Mesh{box, ball, box}); err != nil || slices.Max(steps) != want {
		t.Errorf("it ended at %d of %d, with %v", slices.Max(steps), want, err)
	}
}

func TestAPanicWhilePreparingIsAnError(t *testing.T) {
	material := scene.Matte(1, 1, 1)
	for _, m := range []*scene.Mesh{scene.Sphere(1, 32, material), scene.Plane(1, 1, material)} {
		m.Name = "statue"
		s := newStage("", Options{Progress: func(int, int) { panic("broken") }})
		err := s.prepare(t.Context(), []*scene.Mesh{m})
		if err == nil || !strings.Contains(err.Error(), `mesh "statue": panic: broken`) {
			t.Errorf("it gave %v", err)
		}
	}
}
