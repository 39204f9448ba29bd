//go:build cgo

package render

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/pass"
	"github.com/shadowpass/shadowpass/render/internal/store"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// A device is what a renderer has whatever it draws: the OpenGL context, the programs and buffers, and the workers.
type device struct {
	options     Options
	driver      gpu.Driver
	context     *gpu.Headless // nil in the caller's context
	thread      gpu.Thread
	clipControl bool // the caller may have changed it, even if we keep to OpenGL 4.1
	closed      atomic.Bool
	freed       bool

	store     *store.Store
	submitter *submit.Submitter
	pool      *jobs.Pool
	poser     drawlist.Poser
	lists     *drawlist.Builder

	userPasses []*userPass
	asked      Frame // the one that is being drawn

	watch stopwatch
	timer pass.Timer
	meter meter
}

func openDevice(o Options) (*device, error) {
	driver, err := gpu.Open()
	if err != nil {
		return nil, err
	}
	d := &device{options: o, driver: driver, clipControl: driver.Extensions["GL_ARB_clip_control"],
		thread: gpu.ThisThread()}
	if o.NoExtensions {
		d.driver.HoldToMinimum()
	}
	if err := d.setPasses(o.Shaders, slices.Clone(o.Passes)); err != nil {
		return nil, err
	}
	d.poser.Tag = jobs.Tag(Posing)
	d.pool = jobs.New(&d.poser)
	d.watch = stopwatch{pool: d.pool, spans: make([]Span, 0, 1024)}
	d.lists = drawlist.NewBuilder(d.pool, &d.poser)
	d.store = store.New(&d.driver)
	d.submitter = submit.New(&d.driver, d.store, o.Shaders)
	d.meter = meter{pool: d.pool, submitter: d.submitter}
	return d, nil
}

func (d *device) enter() error {
	if d.closed.Load() {
		return errClosed
	}
	return d.reach()
}

var errClosed = errors.New("the renderer is closed")

// reach checks that OpenGL calls will reach the renderer's context. Without one they do nothing, in silence.
func (d *device) reach() error {
	switch {
	case d.thread != gpu.ThisThread():
		return errors.New("a renderer works only on the goroutine that made it, which must stay locked to its thread")
	case d.freed:
		return errClosed
	case d.context != nil:
		if err := d.context.Use(); err != nil {
			return err
		}
	}
	_ = gpu.Err() // the caller's
	return nil
}

func (d *device) loan() jobs.Loan { return jobs.Loan{Pool: d.pool, Portable: d.poser.Portable} }

func (d *device) free() {
	d.freed = true
	d.store.Free()
	d.submitter.Free()
	d.timer.Free()
	if d.context != nil {
		d.context.Release()
	}
}
