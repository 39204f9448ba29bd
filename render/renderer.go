//go:build cgo

package render

import (
	"cmp"
	"context"
	"errors"
	"image"
	"sync/atomic"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/exact"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/pass"
	"github.com/shadowpass/shadowpass/render/internal/store"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Renderer draws frames. It keeps a scene's meshes and shadow maps on the GPU for as
// long as it is given the same scene.
type Renderer struct {
	options     Options
	driver      gpu.Driver
	context     *gpu.Headless // nil in the caller's context
	thread      gpu.Thread
	clipControl bool // the caller may have changed it, even if we keep to OpenGL 4.1
	closed      atomic.Bool
	freed       bool

	// The CPU's side of a frame.
	pool     *jobs.Pool
	watch    stopwatch
	culler   *cull.Culler
	cullerOf Optimization // the switches that it was made for
	sight    visibility.Stage
	planner  planner
	work     work
	lists    *drawlist.Builder
	simplify bool // they use levels of detail
	poser    drawlist.Poser
	lighting lighting.Table
	trees    *exact.Trees // nil unless the filter is exact
	outlines outline.Lines

	// The GPU's side, with the passes in order.
	scene     *scene.Scene // that the maps are of
	technique string       // that they were drawn for
	store     *store.Store
	submitter *submit.Submitter
	timer     pass.Timer
	meter     meter
	shadows   pass.Shadow
	rays      pass.Rays
	lights    pass.Lights
	ambient   pass.Ambient
	target    pass.Target
	color     pass.Color
	lines     pass.Lines
	linear    bool // the last frame kept its linear picture
}

// New makes a renderer in the current context, which must be OpenGL 4.1 core or later.
// The goroutine must stay locked to its thread.
func New(o Options) (*Renderer, error) {
	driver, err := gpu.Open()
	if err != nil {
		return nil, err
	}
	clipControl := driver.Extensions["GL_ARB_clip_control"]
	if o.NoExtensions {
		clear(driver.Extensions)
	}
	r := &Renderer{options: o, driver: driver, clipControl: clipControl, thread: gpu.ThisThread()}
	r.poser.Tag = jobs.Tag(Posing)
	r.pool = jobs.New(&r.poser)
	r.watch = stopwatch{pool: r.pool, spans: make([]Span, 0, 1024)}
	r.lists = drawlist.NewBuilder(r.pool, &r.poser)
	r.store = store.New(&r.driver)
	r.submitter = submit.New(&r.driver, r.store, o.Shaders)
	r.meter = meter{pool: r.pool, submitter: r.submitter}
	return r, nil
}

// NewHeadless makes a renderer with a context of its own, and no window: through EGL on
// Linux. It locks the goroutine to its thread until Close. On macOS that must be the main thread.
// Its methods make that context current, in place of any other, so a goroutine may have several.
func NewHeadless(o Options) (*Renderer, error) {
	own, err := gpu.NewHeadless()
	if err != nil {
		return nil, err
	}
	r, err := New(o)
	if err != nil {
		own.Release()
		return nil, err
	}
	r.context = own
	return r, nil
}

func (r *Renderer) enter() error {
	if r.closed.Load() {
		return errClosed
	}
	return r.reach()
}

var errClosed = errors.New("the renderer is closed")

// reach checks that OpenGL calls will reach the renderer's context. Without one they do nothing, in silence.
func (r *Renderer) reach() error {
	switch {
	case r.thread != gpu.ThisThread():
		return errors.New("a renderer works only on the goroutine that made it, which must stay locked to its thread")
	case r.freed:
		return errClosed
	case r.context != nil:
		if err := r.context.Use(); err != nil {
			return err
		}
	}
	_ = gpu.Err() // the caller's
	return nil
}

// Driver returns the name of the GPU or software driver, and its OpenGL version.
func (r *Renderer) Driver() string { return r.driver.Name }

// Draw advances a scene and draws a frame, for [Renderer.Image] or [Renderer.Present]. After an
// error the renderer is still usable. A steady frame allocates nothing.
//
// It sets the OpenGL state that it needs. It leaves framebuffer 0 bound, no program, vertex
// array or sampler, and the depth, scissor, face and blend tests off; other state is undefined.
func (r *Renderer) Draw(ctx context.Context, s *scene.Scene, f Frame) (Stats, error) {
	if err := r.enter(); err != nil {
		return Stats{}, err
	}
	f, err := f.resolved()
	if err = cmp.Or(err, s.Check()); err == nil {
		r.planner.technique, err = r.submitter.Technique(f.Technique)
	}
	if err != nil {
		glstate.Leave()
		return Stats{}, err
	}

	var stats Stats
	r.begin(s, &f)
	if err := r.end(r.draw(ctx, s, &f, &stats)); err != nil {
		return Stats{}, err
	}
	r.count(&stats)
	return stats, nil
}

// begin takes on a frame's settings, and drops whatever they make stale.
func (r *Renderer) begin(s *scene.Scene, f *Frame) {
	if switches := f.Disable & (OptOctree | OptSIMD); r.culler == nil || switches != r.cullerOf {
		r.replaceCuller(switches)
	}
	simplify := f.Disable&OptLOD == 0 && f.Filter != FilterExact && (!f.View.spec().data || f.View == ViewAmbient)
	if s != r.scene || simplify != r.simplify || f.Technique != r.technique {
		r.scene, r.simplify, r.technique = s, simplify, f.Technique
		r.shadows.Cache.Forget()
	}
	if wanted := f.Filter == FilterExact; wanted != (r.trees != nil) {
		r.trees = nil
		r.rays.Free()
		r.shadows.Cache.Forget() // cut-outs are drawn otherwise
		if wanted {
			r.trees = &exact.Trees{}
		}
	}
	r.linear = f.Linear
	r.culler.SetMode(f.Cull)
	r.watch.last = 0
	glstate.Enter(r.clipControl)
	r.timer.Start(f.TimeGPU)
}

func (r *Renderer) replaceCuller(switches Optimization) {
	o := cull.Options{NewIndex: r.options.NewIndex}
	if switches&OptOctree != 0 {
		o.NewIndex = cull.NewBruteForce
	}
	r.poser.Portable = switches&OptSIMD != 0
	r.culler, r.cullerOf = cull.NewOn(r.loan(), o), switches
	r.shadows.Cache.Forget()
}

func (r *Renderer) loan() jobs.Loan { return jobs.Loan{Pool: r.pool, Portable: r.poser.Portable} }

// end waits for the workers, however far the frame got, and returns all that went wrong.
func (r *Renderer) end(drawing error) error {
	r.timer.Stop()
	glstate.Leave()
	err := errors.Join(drawing, r.culler.Wait(), r.poser.End(), gpu.Err())
	r.pool.End()
	if err != nil { // what the GPU holds cannot be trusted
		r.scene, r.trees = nil, nil
		r.store.Forget()
	}
	return err
}

// Finish waits until the GPU has drawn the last frame.
func (r *Renderer) Finish() GPUTime {
	if r.enter() != nil {
		return GPUTime{}
	}
	gl.Finish()
	shadows, main := r.timer.Read()
	return GPUTime{shadows, main}
}

// Image returns the last frame, with sRGB colours and the top row first.
func (r *Renderer) Image() (*image.RGBA, error) {
	if err := r.enter(); err != nil {
		return nil, err
	}
	return r.target.Read()
}

// LinearImage returns the last frame after exposure and before tone mapping, or the numbers of a view that
// holds some. That frame must have had [Frame.Linear] set.
func (r *Renderer) LinearImage() (*linear.Image, error) {
	if err := r.enter(); err != nil {
		return nil, err
	}
	if !r.linear {
		return nil, errors.New("the last frame did not keep its linear picture; set Frame.Linear")
	}
	return r.target.ReadLinear()
}

// Present copies the last frame to a rectangle of a framebuffer, scaling it to fit. The
// window is framebuffer 0, and must not be multisampled. The rectangle's origin is at
// the bottom left. It leaves that framebuffer bound, and the scissor test and sRGB encoding off.
func (r *Renderer) Present(framebuffer uint32, to image.Rectangle) error {
	if err := r.enter(); err != nil {
		return err
	}
	return r.target.Present(framebuffer, to)
}

// SetShaders changes the shaders. If they do not compile, it keeps the
// old ones and returns an error with the file and line. Of the techniques it tries only the one in use.
func (r *Renderer) SetShaders(set *shaders.Set) error {
	if err := r.enter(); err != nil {
		return err
	}
	if err := r.submitter.SetShaders(set); err != nil {
		return err
	}
	r.shadows.Cache.Forget()
	return nil
}

// Close stops the workers and frees everything on the GPU. It may be called more than once.
// On the wrong goroutine it can only stop the workers; call it again on the right one for the rest.
func (r *Renderer) Close() {
	r.pool.Close()
	r.closed.Store(true)
	if r.reach() != nil {
		return
	}
	r.freed = true
	r.store.Free()
	r.submitter.Free()
	r.timer.Free()
	r.shadows.Free()
	r.rays.Free()
	r.target.Free()
	r.lights.Free()
	r.ambient.Free()
	r.lines.Free()
	if r.context != nil {
		r.context.Release()
	}
}
