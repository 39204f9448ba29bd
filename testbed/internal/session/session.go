// Package session applies the command line's settings to a scene and a renderer, in the same
// way for the window and for the other commands.
package session

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
	"github.com/shadowpass/shadowpass/shadow"
)

// The size that PCSS gives to the lights of a scene in which none has one.
const defaultSunDegrees, defaultLampMetres = 1.5, 0.2

// A Renderer is a render.Renderer, in a form that compiles without cgo.
type Renderer interface {
	Draw(context.Context, *scene.Scene, render.Frame) (render.Stats, error)
	Finish() render.GPUTime
	Image() (*image.RGBA, error)
	LinearImage() (*linear.Image, error)
	Driver() string
	Close()
}

// Settings are the flags that say what to draw and how.
type Settings struct {
	Frame        render.Frame
	Filter       string            // as the flag gave it; it then wins over the scene file
	QualityGiven bool              // likewise
	SplitsGiven  bool              // a report then tries no other scheme
	AmbientGiven bool              // it then does not follow the quality
	ToneMapper   *scene.ToneMapper // likewise
	Bloom        *float32
	Errors       bool // the view is the errors against the ray tracer

	Camera, Clip, Scene, Variant string
	Environment                  string
	LightSize                    float64
	ImageBudget                  int // megabytes

	Shaders, Device          string
	CheckIndex, NoExtensions bool
	CustomIndex              func() cull.Index
	Techniques               map[string]string
	Passes                   []render.Pass
	Schemes                  []*shadow.SplitScheme

	// Outputs are the files that the run will write. Load refuses a scene that is made from one.
	Outputs files.Outputs

	set *shaders.Set // as last loaded
}

// Load loads a scene, and returns the frame that the flags and the file together ask for.
func (s *Settings) Load(ctx context.Context, name string, o assets.Options) (*assets.Stage, render.Frame, error) {
	f := s.Frame
	o.Clip, o.ImageBudget = s.Clip, int64(s.ImageBudget)<<20
	o.Scene, o.Variant, o.Aspect = s.Scene, s.Variant, float32(f.Width)/float32(f.Height)
	o.Environment = s.Environment
	stage, err := assets.Load(ctx, name, o)
	if err == nil {
		err = s.Outputs.Protect(stage.Files...)
	}
	if err != nil {
		return nil, f, err
	}
	if s.Camera != "" {
		var names []string
		for _, c := range stage.Scene.Cameras() {
			names = append(names, c.Name)
		}
		if f.Camera, err = words.Pick("camera", s.Camera, names); err != nil {
			return nil, f, fmt.Errorf("%s: %w", cmp.Or(name, "demo"), err)
		}
	}
	if !o.Bare {
		stage.Scene.Advance(f.Time)
		if why := stage.WhyEmpty(stage.Scene.Cameras()[f.Camera], o.Aspect); why != "" {
			stage.Warnings = append(stage.Warnings, words.Line(why))
		}
	}
	if i := slices.Index(names[render.Quality](), stage.Quality); i >= 0 && !s.QualityGiven {
		f.Quality = render.Quality(i)
	}
	f.Ambient = s.AmbientAt(f.Quality)
	stage.Scene.ToneMapper, stage.Scene.Bloom = *cmp.Or(s.ToneMapper, &stage.Scene.ToneMapper),
		*cmp.Or(s.Bloom, &stage.Scene.Bloom)
	s.chooseFilter(stage, &f)
	return stage, f, nil
}

// chooseFilter settles the filter and the sizes of the lights, which depend on each other.
func (s *Settings) chooseFilter(stage *assets.Stage, f *render.Frame) {
	note := func(format string, args ...any) { stage.Notes = append(stage.Notes, fmt.Sprintf(format, args...)) }
	name := cmp.Or(s.Filter, stage.Filter, "pcf")
	if s.LightSize > 0 {
		stage.Scene.SunSize, stage.Scene.LampSize = mgl32.DegToRad(float32(s.LightSize)), float32(s.LightSize)
	}
	s.UseFilter(f, name)
	if s.LightSize > 0 && f.Filter == render.FilterHard {
		note("--filter hard ignores --light-size")
	} else if s.LightSize == 0 && f.Filter == render.FilterPCSS {
		if text := EnsureSizes(stage.Scene); text != "" {
			note("%s", text)
		}
	}
}

// AmbientAt returns the way of lighting with the sky at a quality: the one that was chosen, or else its default.
func (s *Settings) AmbientAt(q render.Quality) render.Ambient {
	if s.AmbientGiven {
		return s.Frame.Ambient
	}
	return (&render.Frame{Quality: q, View: s.Frame.View}).AmbientUsed()
}

// Untraced returns a warning if the rasteriser would run code that the ray tracer cannot, or "".
func (s *Settings) Untraced(in *scene.Scene) string {
	names := slices.Concat(in.World().Shaders(), s.set.Passes())
	for _, p := range s.Passes {
		names = append(names, p.Name)
	}
	if len(names) == 0 {
		return ""
	}
	return "the ray tracer runs no GLSL, so its picture lacks what these move, cut away or paint: " +
		strings.Join(names, ", ")
}

// HasSizes reports whether any light has a size.
func HasSizes(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Lights(), func(l scene.Light) bool { return pbr.ShadowSize(&l) > 0 })
}

// EnsureSizes gives PCSS something to work with if no light has a size, and then says so.
func EnsureSizes(s *scene.Scene) (note string) {
	if len(s.Lights()) == 0 || HasSizes(s) {
		return ""
	}
	s.SunSize, s.LampSize = mgl32.DegToRad(defaultSunDegrees), defaultLampMetres
	return fmt.Sprintf("no light has a size, so suns get %v° and lamps %v m; --light-size sets it",
		defaultSunDegrees, defaultLampMetres)
}

// WithdrawSizes undoes EnsureSizes, unless the sizes have been changed since.
func WithdrawSizes(s *scene.Scene) {
	if s.SunSize == mgl32.DegToRad(defaultSunDegrees) && s.LampSize == defaultLampMetres {
		s.SunSize, s.LampSize = 0, 0
		s.Advance(s.Time())
	}
}

// RenderOptions returns the options for a renderer.
func (s *Settings) RenderOptions() (o render.Options, err error) {
	o.NewIndex, o.NoExtensions, o.Passes, o.Device = s.CustomIndex, s.NoExtensions, s.Passes, s.Device
	if s.CheckIndex {
		inner := o.NewIndex
		if inner == nil {
			inner = cull.NewOctree
		}
		o.NewIndex = func() cull.Index { return cull.Checked(inner()) }
	}
	o.Shaders, err = s.LoadShaders()
	return o, err
}
