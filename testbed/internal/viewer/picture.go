//go:build cgo

package viewer

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"time"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A finish is how good the frame on show is.
type finish int

const (
	quick     finish = iota // as the governor allows
	sharp                   // at the window's full size
	polishing               // the same, and the window has said that it is about to be busy
	refined                 // and at the best quality
)

// How long nothing must change before each is drawn. On a software driver the last holds the window up for a second
// or more, so it also waits until the mouse has been left alone.
const sharpWait, refinedWait = 300 * time.Millisecond, 700 * time.Millisecond

// settleWait is the time between a software driver's frames while they wait for bounced light.
const settleWait = 400 * time.Millisecond

// A picture keeps the renderer's frame up to date, and draws no more than that needs:
//
//	something changes ──▶ quick ──▶ it rests ──▶ sharp ──▶ refined ──▶ any rays ──▶ idle
type picture struct {
	*state
	renderer *render.Renderer
	cameras  *cameras
	split    *split
	tracing  tracing

	costing

	stats  render.Stats
	drawn  render.Frame // the last
	frames int          // drawn so far
	finish finish
	failed bool // the last frame did, so what is on show is older

	shot    shot
	time    float64
	motion  motion
	resting bool // the last step of time moved nothing
	changed time.Time
	drawnAt time.Time
}

// A shot is all that a frame depends on, but for what time does to the scene.
type shot struct {
	frame          render.Frame
	edition        int
	window         image.Point
	pilot          geom.Affine
	zoom           float32
	errors, pinned bool
	against        against
}

func (p *picture) wanted(window image.Point) shot {
	now := shot{
		frame: p.Frame, edition: p.edition, window: window, errors: p.Errors, pinned: p.governor.keepQuality,
		against: p.split.against,
	}
	now.frame.Time = 0
	if p.Frame.Eye != nil {
		now.pilot, now.zoom = p.Frame.Eye.Transform, p.Frame.Eye.Height
	}
	return now
}

// stale reports whether a quick frame is needed.
func (p *picture) stale(window image.Point) bool {
	now := p.wanted(window)
	asked, later := now != p.shot, p.Frame.Time != p.time
	p.shot, p.time = now, p.Frame.Time
	if !asked && later && p.resting {
		p.stage.Scene.Advance(p.time)
		p.resting = !p.motion.moved(p.stage.Scene, p.cameras.eye().Transform)
	}
	return asked || later && !p.resting
}

// update does whatever is due, and reports whether that was a quick frame. It is told when the mouse was last used.
func (p *picture) update(ctx context.Context, window image.Point, dragging bool, used time.Time) (bool, error) {
	best := p.best(p.Frame, window)
	switch {
	case p.stale(window):
		p.tracing.stop()
		err := p.draw(ctx, p.Frame, quick)
		s, eye := p.stage.Scene, p.cameras.eye().Transform
		p.resting, p.changed = !p.motion.moved(s, eye) && !p.stats.Animated, time.Now()
		p.motion.remember(s, eye)
		return true, err
	case !p.settled() && (p.finish != quick || dragging || time.Since(p.changed) < sharpWait):
		// Bounced light is being traced. A software driver's frames would take the cores from that.
		if gpu.IsSoftware(p.renderer.Driver()) && time.Since(p.drawnAt) < settleWait {
			return false, nil
		}
		return false, p.draw(ctx, p.drawn, p.finish)
	case p.finish == refined:
		p.tracing.collect(ctx, p)
	case dragging || p.draft || time.Since(p.changed) < sharpWait:
	case p.settled() && !p.drawn.Draft && p.drawn.Width == best.Width && p.drawn.Height == best.Height &&
		p.drawn.Quality == best.Quality &&
		p.drawn.Ambient == best.Ambient:
		p.finish, p.repaint = refined, true
		return false, p.tracing.start(ctx, p)
	case p.finish == quick:
		best.Quality = p.Frame.Quality
		return false, p.draw(ctx, best, sharp)
	case p.finish == polishing:
		return false, p.draw(ctx, best, sharp)
	case time.Since(used) > refinedWait:
		p.finish, p.repaint = polishing, true
	}
	return false, nil
}

// best returns a frame at the window's full size, without what the governor took away.
func (p *picture) best(f render.Frame, window image.Point) render.Frame {
	f.Width, f.Height, f.Ambient = window.X, window.Y, p.AmbientAt(render.QualityHigh)
	if !p.governor.keepQuality {
		f.Quality = render.QualityHigh
	}
	return f
}

func (p *picture) draw(ctx context.Context, f render.Frame, is finish) (err error) {
	p.finish, p.repaint = is, true
	f.Draft = is == quick && !p.governor.keepQuality && gpu.IsSoftware(p.renderer.Driver())
	if p.Errors {
		f.View = render.ViewShadow // until the errors have been traced
	}
	other := p.split.draw(ctx, f)
	if p.costsDue(is, p.editor.Dragging()) {
		err = p.drawCosted(ctx, f)
	} else {
		p.stats, err = p.renderer.Draw(ctx, p.stage.Scene, f)
	}
	p.drawn, p.drawnAt, p.frames, p.failed = f, time.Now(), p.frames+1, err != nil
	p.notices.report(drawProblem, cmp.Or(err, other))
	if p.frames > 1 && ctx.Err() == nil {
		return nil // the last good frame shows, if there still is one
	}
	return err
}

// saveScreenshot writes the picture as it would be refined.
func (p *picture) saveScreenshot(ctx context.Context, window image.Point) {
	f := p.best(p.Frame, window)
	var shown *image.RGBA
	var err error
	switch {
	case p.Errors && p.tracing.errors.filled && p.wanted(window) == p.shot && p.Frame.Time == p.time:
		shown = p.tracing.scored
	case p.Errors:
		shown, _, err = session.Errors(ctx, p.renderer, p.stage.Scene, f)
	default:
		shown, p.stats, err = session.Draw(ctx, p.renderer, p.stage.Scene, f)
	}
	var path string
	for n := 1; n == 1 || files.Exists(path); n++ {
		path = fmt.Sprintf("%s-%03d.png", p.Program, n)
	}
	if err == nil {
		err = session.WritePNG(path, shown)
	}
	if err != nil {
		p.notices.tell("%v", err)
	} else {
		p.notices.tell("saved %s", path)
	}
}

func (p *picture) settled() bool {
	return p.frames == 0 || p.failed || p.stats.Settled && (p.split.against != againstSettings || p.split.settled)
}

// status says how far the bounced light is, while that takes long enough to notice.
func (p *picture) status() string {
	if p.settled() || p.stats.Progress > 0.9 {
		return ""
	}
	return fmt.Sprintf("bouncing light: %.0f%%", 100*p.stats.Progress)
}
