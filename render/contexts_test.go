//go:build cgo

package render_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func TestHeadlessRenderersKeepToTheirOwnContexts(t *testing.T) {
	first, y, sky := newRig(t, render.Options{}), newYard(t), &scene.Scene{Environment: scene.Daylight()}
	want, _ := first.draw(y.Scene, small())
	second := newRig(t, render.Options{})
	second.draw(sky, render.Frame{Width: 8, Height: 8, Eye: &scene.Camera{}})
	if differing(must(first.Image()), want, 0) > 0 {
		t.Error("the second renderer changed the first one's picture")
	}
	second.Close()
	if got, _ := first.draw(y.Scene, small()); differing(got, want, 0) > 0 {
		t.Error("closing the second renderer broke the first")
	}
}

func TestTheWrongGoroutineGetsAnError(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	r.draw(y.Scene, small())
	errs := make(chan error)
	go func() {
		_, err := r.Image()
		errs <- err
	}()
	if err := <-errs; !strings.Contains(fmt.Sprint(err), "goroutine that made it") {
		t.Errorf("got %v", err)
	}
}

func TestCloseOnTheWrongGoroutineLeavesTheRestToALaterOne(t *testing.T) {
	r := newRig(t, render.Options{})
	before, other := countObjects(), r.second(render.Options{})
	other.draw(newYard(t).Scene, small())
	var elsewhere sync.WaitGroup
	elsewhere.Go(other.Close)
	elsewhere.Wait()
	held := countObjects()
	other.Close()
	if after := countObjects(); held <= before || after != before {
		t.Errorf("there were %d OpenGL objects, then %d, and at the end %d", before, held, after)
	}
}

func TestTheCallersStateDoesNotReachThePicture(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	want, _ := r.draw(y.Scene, small())
	for name, meddle := range map[string]func(){
		"unpacking":   func() { gl.PixelStorei(gl.UNPACK_SKIP_ROWS, 1) },
		"packing":     func() { gl.PixelStorei(gl.PACK_SKIP_PIXELS, 1) },
		"wireframe":   func() { gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE) },
		"discarding":  func() { gl.Enable(gl.RASTERIZER_DISCARD) },
		"depth range": func() { gl.DepthRange(0, 0.9) },
		"an error":    func() { gl.Enable(0) },
		"clip control": func() {
			if must(gpu.Open()).Extensions["GL_ARB_clip_control"] {
				gl.ClipControl(gl.LOWER_LEFT, gl.ZERO_TO_ONE)
			}
		},
	} {
		meddle()
		must(r.Draw(t.Context(), newYard(t).Scene, small()))
		meddle()
		if differing(must(r.Image()), want, 0) > 0 {
			t.Errorf("%s changed it", name)
		}
	}
}
