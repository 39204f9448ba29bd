//go:build cgo

package viewer

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/gpu/window"
	"github.com/shadowpass/shadowpass/render"
)

// A viewer runs the window's loop.
type viewer struct {
	*state
	window *glfw.Window
	canvas canvas

	picture  picture
	split    split
	player   player
	cameras  cameras
	editing  editing
	reloader reloader
	settings []setting
	input    input
	overlay  overlay

	opened, last time.Time // the latter is when the last turn began
	shown        bool
	quick        bool // the last turn drew a quick frame
	screenshot   bool // one has been asked for
}

// idleWait is how often an idle window looks for changed files, traced pictures and things that start to move.
const idleWait = 50 * time.Millisecond

// Run opens the window and returns when it is closed or ctx is cancelled. Call it on the main thread.
func Run(ctx context.Context, c Config) error {
	v, err := open(ctx, c)
	if err != nil {
		return err
	}
	defer v.close()
	for err == nil && !v.window.ShouldClose() && ctx.Err() == nil {
		err = v.turn(ctx)
	}
	if ctx.Err() != nil {
		return nil // Ctrl-C is a way to quit
	}
	return err
}

func open(ctx context.Context, c Config) (*viewer, error) {
	options, err := c.RenderOptions()
	if err != nil {
		return nil, err
	}
	v := &viewer{state: &state{Config: c, notices: notices{say: c.Say}}, opened: time.Now()}
	v.window, err = window.Open(c.Program, c.Frame.Width, c.Frame.Height)
	if errors.Is(err, window.ErrNoDisplay) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w. %s", err, gpu.Advice)
	}
	if runtime.GOOS != "darwin" { // where only a bundle has one
		v.window.SetIcon(icons())
	}
	renderer, err := render.New(options)
	if err != nil {
		glfw.Terminate()
		return nil, err
	}
	v.connect(renderer, options)
	if err := v.canvas.init(); err != nil {
		v.close()
		return nil, err
	}
	v.reloader.warn(options.Shaders.Warnings())
	if c.Device != "" {
		v.reloader.warn([]string{"--device is for runs with no window; the system chooses a window's GPU"})
	}
	glfw.SwapInterval(1)
	v.reloader.loader.start(ctx, v.Settings, c.Path, true)
	return v, nil
}

// connect gives each part what it works on.
func (v *viewer) connect(renderer *render.Renderer, options render.Options) {
	v.cameras, v.split = cameras{state: v.state}, split{state: v.state, line: 0.6, options: options}
	v.player = player{state: v.state, split: &v.split}
	v.picture = picture{state: v.state, renderer: renderer, cameras: &v.cameras, split: &v.split}
	v.reloader = reloader{
		state: v.state, editing: &v.editing, renderer: renderer, split: &v.split, cameras: &v.cameras, asked: v.Frame,
	}
	v.overlay = overlay{viewer: v, panel: panel{viewer: v}, outliner: outliner{viewer: v},
		inspector: inspector{viewer: v}}
	v.editing = editing{viewer: v}
	v.settings, v.input = settings(v), input{viewer: v, actions: actions(v), flying: map[glfw.Key]bool{}}
	v.input.listen()
}

func (v *viewer) close() {
	v.editing.rescue()
	v.reloader.close()
	v.picture.tracing.stop()
	v.split.close()
	v.picture.renderer.Close()
	glfw.Terminate()
}

func (v *viewer) askForScreenshot() { v.screenshot = true }

// lens returns the view that is on show.
func (v *viewer) lens() lens { return lens{v.cameras.eye(), v.overlay.ui.Bounds.Size()} }

// turn takes the events, and draws whatever they and the time have changed.
func (v *viewer) turn(ctx context.Context) error {
	if v.quick || v.repaint {
		glfw.PollEvents()
	} else {
		glfw.WaitEventsTimeout(idleWait.Seconds())
	}
	if err := v.reloader.takeChanges(ctx); err != nil {
		return err
	}
	// A file that fails at once should not flash a window.
	if !v.shown && (v.stage != nil || time.Since(v.opened) > time.Second/3) {
		v.window.Show()
		v.shown = true
	}
	elapsed, size := time.Since(v.last), image.Pt(v.window.GetFramebufferSize())
	v.last = time.Now()
	if !v.shown || size.X == 0 || size.Y == 0 || v.window.GetAttrib(glfw.Iconified) == glfw.True {
		v.quick, v.repaint = false, false
		return nil
	}
	if v.stage != nil {
		if err := v.update(ctx, size, elapsed); err != nil {
			return err
		}
	}
	if v.notices.expire() || v.repaint || v.reloader.loader.status() != "" {
		return v.compose(size)
	}
	return nil
}

// update brings the time, the camera, the render scale and then the picture up to date.
func (v *viewer) update(ctx context.Context, size image.Point, elapsed time.Duration) (err error) {
	seconds := min(elapsed.Seconds(), 0.5) // a stall is not a jump
	if v.picture.frames > 0 && v.player.playing() {
		v.Frame.Time += seconds
	}
	v.input.fly(float32(seconds))
	if v.quick {
		v.overlay.panel.record(elapsed)
		if note := v.governor.observe(elapsed, &v.Frame.Quality); note != "" {
			v.notices.update(governorTopic, note)
		}
	}
	v.Frame.Width, v.Frame.Height = v.governor.scaled(size.X), v.governor.scaled(size.Y)
	v.Frame.Light = max(min(v.Frame.Light, len(v.stage.Scene.Lights())-1), 0)
	v.picture.wantCosts(v.overlay.showsEditor())
	v.chooseAmbient()
	v.cameras.aim()
	if v.screenshot {
		v.screenshot = false
		v.picture.saveScreenshot(ctx, size)
	}
	if v.quick, err = v.picture.update(ctx, size, v.input.dragging(), v.input.used); v.repaint {
		v.overlay.timeline.fit(&v.picture.stats)
	}
	return err
}

// compose shows the picture, any layers over it, and the overlay.
func (v *viewer) compose(size image.Point) error {
	u := &v.overlay.ui
	density, _ := v.window.GetContentScale()
	if err := u.Begin(size, density); err != nil {
		return err
	}
	v.repaint = false
	if v.picture.renderer.Present(0, u.Bounds) != nil { // there is no frame
		gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
		gl.ClearColor(0.06, 0.06, 0.08, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	v.canvas.drawLayer(&u.Painter, &v.picture.tracing.errors, u.Bounds)
	v.canvas.drawLayer(&u.Painter, &v.picture.tracing.truth, v.split.left(u.Bounds))
	v.canvas.drawLayer(&u.Painter, &v.split.layer, v.split.left(u.Bounds))
	v.overlay.draw()
	v.canvas.drawControls(&u.Painter)
	v.window.SwapBuffers()
	return nil
}
