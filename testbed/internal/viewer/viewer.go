//go:build cgo

package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/window"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// Config is what the window starts with.
type Config struct {
	session.Settings
	Program, Scene string
	Stdout         io.Writer
	Say            func(string) // takes each message that the overlay shows
}

// A state is what the window shows. The other parts of the viewer each look after a side of it.
type state struct {
	Config                 // its Frame is the one to draw next
	stage    *assets.Stage // nil until the first has loaded
	edition  int           // counts the changes to the scene and the shaders
	governor governor
	notices  notices
}

// A viewer runs the window's loop.
type viewer struct {
	*state
	window   *glfw.Window
	renderer *render.Renderer
	drawn    bool // a frame of this run has been

	player   player
	cameras  cameras
	stills   stills
	reloader reloader
	input    input
	overlay  overlay
}

// Run opens the window and returns when it is closed or ctx is cancelled. Call it on the main thread.
func Run(ctx context.Context, c Config) error {
	options, err := c.RenderOptions()
	if err != nil {
		return err
	}
	v := &viewer{state: &state{Config: c, notices: notices{say: c.Say}}}
	v.window, err = window.Open(c.Program, c.Frame.Width, c.Frame.Height)
	if errors.Is(err, window.ErrNoDisplay) {
		return err
	} else if err != nil {
		return fmt.Errorf("%w. %s", err, gpu.Advice)
	}
	defer glfw.Terminate()
	if v.renderer, err = render.New(options); err != nil {
		return err
	}
	defer v.renderer.Close()
	if err := v.overlay.canvas.init(); err != nil {
		return err
	}
	v.connect()
	defer v.reloader.close()
	v.reloader.warn(options.Shaders.Warnings())
	glfw.SwapInterval(1)
	v.reloader.loader.start(ctx, v.Settings, c.Scene)
	if err := v.loop(ctx); ctx.Err() == nil {
		return err
	}
	return nil // Ctrl-C is a way to quit
}

// connect gives each part what it works on.
func (v *viewer) connect() {
	v.player, v.cameras = player{state: v.state}, cameras{state: v.state}
	v.stills = stills{state: v.state, renderer: v.renderer}
	v.reloader = reloader{state: v.state, window: v.window, renderer: v.renderer, cameras: &v.cameras, asked: v.Frame}
	v.input = input{state: v.state, window: v.window, cameras: &v.cameras, open: v.reloader.open}
	v.input.listen(append(settingKeys(v.state, &v.cameras, &v.player), actionKeys(v)...))
}

func (v *viewer) loop(ctx context.Context) error {
	opened, shown := time.Now(), false
	for last := opened; !v.window.ShouldClose() && ctx.Err() == nil; {
		glfw.PollEvents()
		if err := v.reloader.takeChanges(ctx); err != nil {
			return err
		}
		// A file that fails at once should not flash a window.
		if !shown && (v.stage != nil || time.Since(opened) > time.Second/3) {
			v.window.Show()
			shown = true
		}
		width, height := v.window.GetFramebufferSize()
		if !shown || width == 0 || height == 0 || v.window.GetAttrib(glfw.Iconified) == glfw.True {
			glfw.WaitEventsTimeout(0.05)
			last = time.Now()
			continue
		}
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		if err := v.show(ctx, image.Rect(0, 0, width, height), elapsed); err != nil {
			return err
		}
		v.window.SwapBuffers()
		if v.stage == nil {
			glfw.WaitEventsTimeout(0.05) // leaves the cores to the loader
		}
	}
	return nil
}

// show draws one frame and its overlay.
func (v *viewer) show(ctx context.Context, bounds image.Rectangle, elapsed time.Duration) error {
	var stats render.Stats
	if v.stage == nil {
		gl.ClearColor(0.06, 0.06, 0.08, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	} else {
		v.step(bounds.Size(), elapsed)
		var err error
		if stats, err = v.draw(ctx, bounds.Size()); err != nil && (!v.drawn || ctx.Err() != nil) {
			return err
		}
		// After a failure, the last good frame shows if there still is one.
		v.notices.report(drawProblem, cmp.Or(err, v.renderer.Present(0, bounds)))
		v.drawn = true
		v.overlay.record(elapsed)
	}
	scale, _ := v.window.GetContentScale()
	v.overlay.canvas.begin(bounds.Size(), scale)
	if v.stills.errors.picture != nil {
		v.overlay.canvas.picture(v.stills.errors.picture)
	}
	v.overlay.draw(v.state, &panel{v.input.bindings, v.player.clock(), &stats}, v.reloader.loader.status())
	v.overlay.canvas.flush()
	return nil
}

// step brings the time, the camera and the render scale up to date.
func (v *viewer) step(size image.Point, elapsed time.Duration) {
	seconds := min(elapsed.Seconds(), 0.5) // a stall is not a jump
	if v.drawn {
		v.player.play(seconds)
	}
	v.input.fly(float32(seconds))
	if !v.Errors { // a change of scale would start the trace again
		if note := v.governor.observe(elapsed, &v.Frame.Quality); note != "" {
			v.notices.update(governorTopic, note)
		}
	}
	v.Frame.Width, v.Frame.Height = v.governor.scaled(size.X), v.governor.scaled(size.Y)
	v.Frame.Light = max(min(v.Frame.Light, len(v.stage.Scene.Lights())-1), 0)
	v.Frame.Ambient = v.AmbientAt(v.Frame.Quality)
	v.cameras.aim()
}

func (v *viewer) draw(ctx context.Context, window image.Point) (render.Stats, error) {
	v.stills.refresh(ctx, window, v.cameras.eye())
	f := v.Frame
	if v.Errors {
		f.View = render.ViewShadow
	}
	return v.renderer.Draw(ctx, v.stage.Scene, f)
}
