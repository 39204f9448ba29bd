//go:build cgo

package viewer

import (
	"cmp"
	"context"
	"image"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// tracing makes the pictures that need rays, while the window goes on answering. A tracer has its own copy of the
// scene, so only building it holds up the main thread.
type tracing struct {
	errors, truth layer
	scored        *image.RGBA        // what the first of those shows
	queue         []trace            // what is still to do for the refined frame
	tracer        *pathtracer.Tracer // that all of the queue shares
	cancel        context.CancelFunc
	result        chan traced            // nil unless one is under way
	preview       atomic.Pointer[traced] // the latest pass of that, until it is shown
	samples       int                    // in the truth that is shown, if it is path traced
	noise         float64
}

// A trace is one picture to make. With a mask, it is of that mask's errors.
type trace struct {
	frame render.Frame
	mask  *image.Gray
	rough bool
}

type traced struct {
	picture *image.RGBA
	tally   *pathtracer.Tally // for errors
	samples int
	noise   float64
	err     error
}

func (t *tracing) busy() bool { return t.result != nil }

// stop throws away what has been traced, and what is being.
func (t *tracing) stop() {
	if t.busy() {
		t.cancel()
		<-t.result
		t.preview.Store(nil)
	}
	t.errors.filled, t.truth.filled, t.queue, t.tracer, t.result = false, false, nil, nil, nil
}

// start lists what a frame that has just been refined calls for. A rough truth comes before the full one.
func (t *tracing) start(ctx context.Context, p *picture) (err error) {
	if p.failed {
		return nil
	}
	if p.Errors {
		mask, err := p.renderer.Image()
		if p.notices.report(drawProblem, err); err == nil {
			t.queue = append(t.queue, trace{frame: p.drawn, mask: pathtracer.Gray(mask)})
		}
	}
	if full := p.drawn; p.split.against == againstTruth {
		const roughness = 3
		if !session.Traces(full.View) {
			full.View = render.ViewColor
		}
		full.Exposure = cmp.Or(full.Exposure, 1) * p.stats.Gain
		rough := full
		rough.Width, rough.Height, rough.Samples = max(full.Width/roughness, 1), max(full.Height/roughness, 1), 1
		t.queue = append(t.queue, trace{frame: rough, rough: true}, trace{frame: full})
	}
	if len(t.queue) > 0 {
		if text := p.Untraced(p.stage.Scene); text != "" {
			p.notices.tell("%s", text)
		}
		if t.tracer, err = session.Tracer(ctx, p.stage.Scene, p.drawn, nil); err != nil {
			t.stop()
			p.notices.report(drawProblem, err)
			return ctx.Err()
		}
	}
	t.collect(ctx, p)
	return nil
}

// collect shows a picture that is ready, and starts on the next.
func (t *tracing) collect(ctx context.Context, p *picture) {
	select {
	case done := <-t.result:
		t.cancel()
		t.result, p.repaint = nil, true
		t.preview.Store(nil)
		t.show(done, p)
	default:
		if pass := t.preview.Swap(nil); pass != nil {
			p.repaint = true
			t.show(*pass, p)
		}
	}
	if t.busy() || len(t.queue) == 0 {
		return
	}
	next := t.queue[0]
	tracer := t.tracer.Resized(next.frame.Width, next.frame.Height)
	t.queue = t.queue[1:]
	if len(t.queue) == 0 {
		t.tracer = nil // its trees may be large
	}
	ctx, t.cancel = context.WithCancel(ctx)
	t.result = make(chan traced, 1)
	go func(result chan<- traced) { result <- next.run(ctx, tracer, &t.preview) }(t.result)
}

func (t *tracing) show(done traced, p *picture) {
	switch {
	case done.err != nil:
		p.notices.report(drawProblem, done.err)
	case done.tally == nil:
		t.truth.setImage(done.picture)
		t.samples, t.noise = done.samples, done.noise
	default:
		t.scored = done.picture
		t.errors.setImage(done.picture)
		p.notices.tell("light %d: %.3f%% wrong, %.3f%% gross; false shadow is red, false light blue, missing yellow",
			p.Frame.Light, done.tally.Percent(done.tally.Wrong), done.tally.Percent(done.tally.Gross))
	}
}

func (t trace) run(ctx context.Context, tracer *pathtracer.Tracer, latest *atomic.Pointer[traced]) (done traced) {
	defer jobs.Recover(&done.err)
	f := &t.frame
	if t.mask != nil {
		picture, tally, err := session.ErrorsOf(ctx, tracer, t.mask, f.Light)
		return traced{picture: picture, tally: &tally, err: err}
	}
	var preview func(pathtracer.Picture)
	if !t.rough {
		preview = func(p pathtracer.Picture) {
			latest.Store(&traced{picture: p.Image, samples: p.Samples, noise: p.Noise})
		}
	}
	p, err := session.Truth(ctx, tracer, f, preview)
	if t.rough {
		p.Samples = 0
	}
	return traced{picture: p.Image, samples: p.Samples, noise: p.Noise, err: err}
}
