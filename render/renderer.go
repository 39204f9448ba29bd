//go:build cgo

package render

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Renderer draws frames. It keeps a scene's meshes and shadow maps on the GPU for as long as it is given the same
// scene. Cameras of that scene which are drawn in turn each keep their own maps.
type Renderer struct {
	*device
	resident *resident
	views    []*view // the one that drew the last frame is first
}

// New makes a renderer in the current context, which must be OpenGL 4.1 core or later.
// The goroutine must stay locked to its thread.
func New(o Options) (*Renderer, error) {
	d, err := openDevice(o)
	if err != nil {
		return nil, err
	}
	return &Renderer{device: d, resident: &resident{device: d}, views: []*view{newView(d)}}, nil
}

// NewHeadless makes a renderer with a context of its own, and no window: through EGL on
// Linux, and CGL on macOS. It locks the goroutine to its thread until Close.
// Its methods make that context current, in place of any other, so a goroutine may have several.
func NewHeadless(o Options) (*Renderer, error) {
	own, err := gpu.NewHeadless(o.Device)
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
	var technique gpu.Technique
	if err = cmp.Or(err, s.Check()); err == nil {
		technique, err = r.submitter.Technique(f.Technique)
	}
	if err != nil {
		glstate.Leave(&r.driver)
		return Stats{}, err
	}

	var stats Stats
	r.begin(s, &f, technique)
	if err := r.end(r.draw(ctx, &f, &stats)); err != nil {
		return Stats{}, err
	}
	r.views[0].count(r.resident, &stats)
	return stats, nil
}

// begin takes on a frame's settings, and drops whatever they make stale.
func (r *Renderer) begin(s *scene.Scene, f *Frame, technique gpu.Technique) {
	glstate.Enter(&r.driver, r.clipControl)
	if r.resident.follow(s, f) {
		r.forgetMaps()
	}
	r.chooseView(f).configure(f, technique)
	r.lend(f)
	r.asked, r.watch.last, r.watch.passes = *f, 0, r.watch.passes[:0]
	r.timer.Start(f.TimeGPU)
}

func (r *Renderer) forgetMaps() {
	for _, v := range r.views {
		v.shadows.Cache.Forget()
		v.hiding = hiding{}
	}
}

// chooseView moves a frame's view to the front. A view holds an atlas, so few are kept but those with names, and none
// for long.
func (r *Renderer) chooseView(f *Frame) *view {
	const mostUnnamed = 4
	key, named, spare := viewKey{name: f.Name}, 0, 0
	if f.Name == "" {
		key.camera = f.Camera
	}
	if f.Name == "" && f.Eye != nil {
		key.camera = -1
	}
	for i, v := range r.views {
		if v.key.name != "" {
			named++
		} else {
			spare = i
		}
	}
	i := slices.IndexFunc(r.views, func(v *view) bool { return v.key == key || !v.used })
	if i < 0 && f.Name == "" && len(r.views)-named >= mostUnnamed {
		i = spare
	} else if i < 0 {
		i, r.views = len(r.views), append(r.views, newView(r.device))
	}
	v := r.views[i]
	copy(r.views[1:], r.views[:i])
	r.views[0], v.key, v.used, v.idle = v, key, true, 0
	mostIdle := min(8+2*named, 40) // frames
	r.views = slices.DeleteFunc(r.views, func(v *view) bool {
		v.idle++
		if v.idle > mostIdle {
			v.free()
		}
		return v.idle > mostIdle
	})
	return v
}

// lend lets the front view copy maps from those that draw theirs alike.
func (r *Renderer) lend(f *Frame) {
	v := r.views[0]
	v.shadows.Lenders, v.shadows.Cache.Eager = v.shadows.Lenders[:0], f.Name != "" && f.Disable&OptCache == 0
	for _, other := range r.views[1:] {
		if other.drawnAs == v.drawnAs && f.Technique == "" && f.Disable&OptCache == 0 && !f.View.spec().allCasters {
			v.shadows.Lenders = append(v.shadows.Lenders, &other.shadows)
		}
	}
}

// end waits for the workers, however far the frame got, and returns all that went wrong.
func (r *Renderer) end(drawing error) error {
	r.timer.Stop()
	glstate.Leave(&r.driver)
	err := errors.Join(drawing, r.resident.culler.Wait(), r.poser.End(), gpu.Err())
	r.pool.End()
	if err != nil { // what the GPU holds cannot be trusted
		r.resident.scene, r.resident.keptTrees = nil, nil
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
	return r.views[0].target.Read()
}

// LinearImage returns the last frame after exposure and before tone mapping, or the numbers of a view that
// holds some. That frame must have had [Frame.Linear] set.
func (r *Renderer) LinearImage() (*linear.Image, error) {
	if err := r.enter(); err != nil {
		return nil, err
	}
	if !r.views[0].linear {
		return nil, errors.New("the last frame did not keep its linear picture; set Frame.Linear")
	}
	return r.views[0].target.ReadLinear()
}

// Present copies the last frame to a rectangle of a framebuffer, scaling it to fit. The
// window is framebuffer 0, and must not be multisampled. The rectangle's origin is at
// the bottom left. It leaves that framebuffer bound, and the scissor test and sRGB encoding off.
func (r *Renderer) Present(framebuffer uint32, to image.Rectangle) error {
	if err := r.enter(); err != nil {
		return err
	}
	return r.views[0].target.Present(framebuffer, to)
}

// SetShaders changes the shaders. If they do not compile, it keeps the
// old ones and returns an error with the file and line. Of the techniques it tries only the one in use.
func (r *Renderer) SetShaders(set *shaders.Set) error {
	if err := r.enter(); err != nil {
		return err
	}
	old := r.options.Shaders
	if err := r.setPasses(set, r.options.Passes); err != nil {
		return err
	}
	if err := r.submitter.SetShaders(set); err != nil {
		return errors.Join(err, r.setPasses(old, r.options.Passes))
	}
	r.forgetMaps()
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
	for _, v := range r.views {
		v.free()
	}
	r.resident.free()
	r.free()
}
