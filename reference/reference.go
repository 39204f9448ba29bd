// Package reference ray traces a scene on the CPU, to check a rasteriser against. It needs neither cgo nor a GPU,
// and its result is the same on every run and on any number of cores.
//
// [Render] gives the right picture: what the rasteriser aims at or, path traced, what light would really do.
// [ScoreMask] judges any renderer's shadows. Both advance the scene, and use all cores until the context ends.
// [Convergence] stops a path-traced picture by its noise or by the clock, resumes it and denoises it, and [Merge]
// joins those of several machines.
package reference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// A View is what a picture shows. All but the first and the last have one sample, at each pixel's centre, and leave out
// glass and what is too faint to cast.
type View string

// The views. Their pixels hold what those of package render do.
const (
	ViewColor    = View(pbr.ViewColor)
	ViewShadow   = View(pbr.ViewShadow)
	ViewAmbient  = View(pbr.ViewAmbient)
	ViewDepth    = View(pbr.ViewDepth)
	ViewNormal   = View(pbr.ViewNormal)
	ViewAlbedo   = View(pbr.ViewAlbedo)
	ViewID       = View(pbr.ViewID)
	ViewIndirect = View(pbr.ViewIndirect)
)

// Options say what to trace. The zero value is the colours at time 0, through the first camera, at 1280x720.
type Options struct {
	Time          float64       // seconds
	Camera        int           // the number of one of the scene's cameras
	Eye           *scene.Camera // if set, is used instead; its Motion is ignored
	Width, Height int           // pixels

	View     View
	Light    int     // the number of the light whose shadow is shown or scored
	Exposure float32 // multiplies the whole linear picture; 0 means 1
	Occluded bool    // has things block the sky's light, within [scene.Environment.AmbientReach]

	// PathTraced has whatever casts block the sky at any distance, surfaces glow on others, and light bounce so
	// many times after the first surface.
	PathTraced bool
	Bounces    int
	// Samples is the number to a pixel. The default is 4, or 64 if path traced, or no limit with Noise or TimeLimit.
	Samples int
	Convergence

	// Progress, if set, is told how far "building" and then "tracing" are, by one goroutine at a time.
	Progress func(stage string, done, total int)
	// Preview, if set, is given a path-traced picture after each pass over it, on the goroutine that called Render.
	Preview func(Picture)
}

// Convergence holds the options that only a path-traced picture has.
type Convergence struct {
	// Noise stops the trace once [Trace.Noise] is this low, in percent. TimeLimit stops it before it has traced for
	// longer, though it always takes one sample. Whichever of these and Samples is reached first ends it.
	Noise     float64
	TimeLimit time.Duration
	// Seed chooses the random numbers. Pictures of different seeds are independent, and [Merge] averages them.
	Seed uint32
	// Checkpoint names a file in which the trace is kept: now and then, at its end, and when the context ends. If the
	// file exists the trace goes on from there, and gives the picture that an unbroken one would. A file of another
	// scene, size, view, seed or number of bounces is an error, and is left as it is.
	Checkpoint string
	// Denoise filters the picture, which makes it biased. The checkpoint stays unfiltered.
	Denoise bool
}

// A Picture is a view in two forms.
type Picture struct {
	Image  *image.RGBA   // tone mapped, with sRGB colours
	Linear *linear.Image // after exposure and before tone mapping; or a view's own numbers
	Trace  Trace         // zero unless it was path traced
}

const mostSamples = 1 << 30

// Render traces a picture.
func Render(ctx context.Context, s *scene.Scene, o Options) (Picture, error) {
	shot := pathtracer.Shot{
		View: pbr.View(cmp.Or(o.View, ViewColor)), Light: o.Light, Exposure: cmp.Or(o.Exposure, 1),
		Occluded: o.Occluded, Samples: cmp.Or(o.Samples, 4), PathTraced: o.PathTraced, Bounces: o.Bounces,
	}
	paths := o.PathTraced && shot.View.IsColor()
	switch {
	case !slices.Contains(pbr.Views(), shot.View):
		return Picture{}, fmt.Errorf("there is no view %q", o.View)
	case o.Samples < 0 || o.Bounces < 0 || !(o.Exposure >= 0 && o.Exposure <= math.MaxFloat32):
		return Picture{}, errors.New("samples, bounces and exposure must not be negative")
	case o.Bounces > 0 && !o.PathTraced:
		return Picture{}, errors.New("light bounces only if PathTraced is set")
	case !(o.Noise >= 0) || o.TimeLimit < 0 || o.Samples > mostSamples:
		return Picture{}, fmt.Errorf("noise and time limit must not be negative, nor samples over %d", mostSamples)
	case o.Convergence != Convergence{} && !paths:
		return Picture{}, errors.New("the options of Convergence are only for path-traced colours")
	case o.Noise > 0 || o.TimeLimit > 0:
		shot.Samples = cmp.Or(o.Samples, mostSamples)
	case o.PathTraced:
		shot.Samples = cmp.Or(o.Samples, 64)
	}
	o.Width, o.Height = cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720)
	t, err := o.tracer(ctx, s, 1)
	if err != nil {
		return Picture{}, err
	}
	if paths {
		return o.pathTrace(ctx, s, t, shot)
	}
	picture, err := t.Picture(ctx, shot)
	if err != nil {
		return Picture{}, err
	}
	return Picture{Image: picture.Image, Linear: picture.Linear}, nil
}

func (o *Options) pathTrace(
	ctx context.Context, s *scene.Scene, t *pathtracer.Tracer, shot pathtracer.Shot,
) (_ Picture, err error) {
	if s.Metered {
		if shot.Gain, err = probes.Meter(ctx, s, t.Camera()); err != nil {
			return Picture{}, err
		}
	}
	trace := Trace{Bounces: o.Bounces, Seeds: []uint32{o.Seed}, Scene: o.identify(t)}
	public := func(p pathtracer.Picture) Picture {
		trace.Samples, trace.Noise = p.Samples, p.Noise
		return Picture{p.Image, p.Linear, trace}
	}
	rows := 0
	shot.Progressive = pathtracer.Progressive{
		Seed: o.Seed, Noise: o.Noise, TimeLimit: o.TimeLimit, Checkpoint: o.Checkpoint, Denoise: o.Denoise,
		Progress: func(share float64) {
			for ; rows < int(share*float64(o.Height)); rows++ {
				o.Progress("tracing", rows+1, o.Height)
			}
		},
	}
	if o.Preview != nil {
		shot.Preview = func(p pathtracer.Picture) { o.Preview(public(p)) }
	}
	picture, err := t.Picture(ctx, shot)
	if err != nil {
		return Picture{}, err
	}
	trace.Denoised = o.Denoise
	return public(picture), nil
}

// A Score says how far a mask is from the truth. Pixels beside a silhouette or a crease, or that the light only
// grazes, are not scored.
type Score struct {
	Scored int // pixels
	// These are percentages of them: those that disagree with the truth, and those that do so more than two pixels
	// from a true shadow's edge.
	Wrong, Gross float64
	// Missing is the percentage of the pixels that the light could reach which lie in a shadow, or on a surface, of
	// which the mask has no trace.
	Missing float64
	// Soft is the mean difference from the share of the light that truly arrives, from 0 to 1. Unlike the others it
	// takes the mask's greys as they are, so it judges penumbras, blur and faint leaks.
	Soft float64
	// Errors shows false shadow in red, false light in blue, and what is missing in yellow.
	Errors *image.RGBA
}

// ScoreMask judges a picture of the shadow term of Options.Light, in which half grey or more is lit. The size is the
// mask's own.
func ScoreMask(ctx context.Context, s *scene.Scene, o Options, mask image.Image) (Score, error) {
	size := mask.Bounds().Size()
	o.Width, o.Height, o.View = size.X, size.Y, ViewShadow
	t, err := o.tracer(ctx, s, 2)
	if err != nil {
		return Score{}, err
	}
	sheet, err := pathtracer.NewSheet(ctx, t, image.Rectangle{Max: size})
	if err != nil {
		return Score{}, err
	}
	n, err := sheet.Compare(ctx, o.Light, pathtracer.Gray(mask))
	if err != nil {
		return Score{}, err
	}
	return Score{
		Scored: n.Scored, Wrong: n.Percent(n.Wrong), Gross: n.Percent(n.Gross), Missing: n.OfReached(n.Missing),
		Soft: n.MeanError(), Errors: sheet.Errors(),
	}, nil
}

// tracer returns one that is to go over the picture so many times.
func (o *Options) tracer(ctx context.Context, s *scene.Scene, passes int) (*pathtracer.Tracer, error) {
	const longest = 16384
	if min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > longest {
		return nil, fmt.Errorf("a picture cannot be %dx%d: each side must be from 1 to %d", o.Width, o.Height, longest)
	}
	s.Advance(o.Time)
	if n := len(s.Cameras()); o.Eye == nil && (o.Camera < 0 || o.Camera >= n) {
		return nil, fmt.Errorf("the scene has %d cameras, and none is number %d", n, o.Camera)
	} else if o.Eye == nil {
		o.Eye = &s.Cameras()[o.Camera]
	}
	camera, err := o.Eye.Resolved()
	if err != nil {
		return nil, err
	}
	if err := world.CheckLight(o.Light, len(s.Lights())); err != nil && o.View == ViewShadow {
		return nil, err // now, since the trees may take long to build
	}
	if o.Progress == nil {
		o.Progress = func(string, int, int) {}
	}
	t, err := pathtracer.Build(ctx, s, camera, o.Width, o.Height,
		func(done, total int) { o.Progress("building", done, total) })
	if err != nil {
		return nil, err
	}
	rows := 0
	t.Progress = func() { rows++; o.Progress("tracing", rows, passes*o.Height) }
	return t, nil
}
