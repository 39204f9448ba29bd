//go:build cgo

package viewer

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// stills makes the pictures that take longer than a frame: screenshots, and the errors view.
type stills struct {
	*state
	renderer *render.Renderer
	wanted   bool // a screenshot
	errors   errorView
}

func (s *stills) refresh(ctx context.Context, window image.Point, eye scene.Camera) {
	if s.wanted {
		s.wanted = false
		s.saveScreenshot(ctx, window)
	}
	if s.Errors {
		s.traceErrors(ctx, eye)
	} else {
		s.errors = errorView{}
	}
}

// saveScreenshot draws the frame again at the window's full size, without what the governor took away.
func (s *stills) saveScreenshot(ctx context.Context, window image.Point) {
	f := s.Frame
	f.Width, f.Height = window.X, window.Y
	if !s.governor.keepQuality {
		f.Quality, f.Ambient = render.QualityHigh, s.AmbientAt(render.QualityHigh)
	}
	var picture *image.RGBA
	var err error
	if s.Errors {
		picture, _, err = session.Errors(ctx, s.renderer, s.stage.Scene, f)
	} else {
		picture, _, err = session.Draw(ctx, s.renderer, s.stage.Scene, f)
	}
	var path string
	for n := 1; n == 1 || files.Exists(path); n++ {
		path = fmt.Sprintf("%s-%03d.png", s.Program, n)
	}
	if err == nil {
		err = session.WritePNG(path, picture)
	}
	if err != nil {
		s.notices.tell("%v", err)
	} else {
		s.notices.tell("saved %s", path)
	}
}

// An errorView is the comparison with the ray tracer, and the frame that it is for.
type errorView struct {
	frame   render.Frame
	edition int
	eye     scene.Camera
	since   time.Time
	picture *image.RGBA
}

// traceErrors makes the picture once the frame has stopped changing. Until then the mask shows.
func (s *stills) traceErrors(ctx context.Context, eye scene.Camera) {
	e := &s.errors
	if e.frame != s.Frame || e.edition != s.edition || e.eye.Transform != eye.Transform || e.eye.Height != eye.Height {
		*e = errorView{frame: s.Frame, edition: s.edition, eye: eye, since: time.Now()}
	}
	if e.picture != nil || time.Since(e.since) < time.Second/3 {
		return
	}
	picture, tally, err := session.Errors(ctx, s.renderer, s.stage.Scene, s.Frame)
	s.notices.report(drawProblem, err)
	if err == nil {
		e.picture = picture
		s.notices.tell("light %d: %.3f%% wrong, %.3f%% gross; false shadow is red, false light blue, missing yellow",
			s.Frame.Light, tally.Percent(tally.Wrong), tally.Percent(tally.Gross))
	}
}
