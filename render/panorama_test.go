//go:build cgo

package render_test

import (
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// A panorama of this size is kept as half floats, which end at 65504.
func TestALargePanoramaShowsValuesBeyondTheRangeOfHalfFloats(t *testing.T) {
	picture, above, below := linear.New(4100, 2050), vec3{3e6, 1e6, 2e5}, vec3{0.3, 0.2, 0.1}
	for i := range picture.Pix {
		picture.Pix[i] = above
		if i >= len(picture.Pix)/2 {
			picture.Pix[i] = below
		}
	}
	s := &scene.Scene{Environment: scene.Environment{Panorama: must(scene.NewPanorama(picture)), Ambient: 1}}
	s.Advance(0)
	frame := small()
	frame.Eye = &scene.Camera{FOV: 1, Transform: geom.Translate(0, 0, 1)}
	got := newRig(t, render.Options{}).linear(s, frame)
	for y, want := range map[int]vec3{0: above, got.Height - 1: below} {
		if p := got.At(0, y); !(p.Sub(want).Len() < want.Len()/2000) {
			t.Errorf("row %d holds %v, want %v", y, p, want)
		}
	}
}
