// Package session applies the command line's settings to a scene and a renderer, in the same
// way for the window and for the other commands.
package session

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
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
	Frame                     render.Frame
	QualityGiven, FilterGiven bool // they then win over the scene file
	AmbientGiven              bool // it then does not follow the quality
	Errors                    bool // the view is the errors against the ray tracer

	Camera, Clip, Scene, Variant string
	Environment                  string
	LightSize                    float64
	ImageBudget                  int // megabytes

	Shaders                  string
	CheckIndex, NoExtensions bool
	CustomIndex              func() cull.Index
	CustomFilter             string
}

// Load loads a scene, and returns the frame that the flags and the file together ask for.
func (s *Settings) Load(ctx context.Context, name string, o assets.Options) (*assets.Stage, render.Frame, error) {
	f := s.Frame
	o.Clip, o.ImageBudget = s.Clip, int64(s.ImageBudget)<<20
	o.Scene, o.Variant, o.Aspect = s.Scene, s.Variant, float32(f.Width)/float32(f.Height)
	o.Environment = s.Environment
	stage, err := assets.Load(ctx, name, o)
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
	if i := slices.Index(qualities(), stage.Quality); i >= 0 && !s.QualityGiven {
		f.Quality = render.Quality(i)
	}
	if i := slices.Index(filters(), stage.Filter); i >= 0 && !s.FilterGiven {
		f.Filter = render.Filter(i)
	}
	f.Ambient = s.AmbientAt(f.Quality)
	if s.LightSize > 0 {
		stage.Scene.SunSize = mgl32.DegToRad(float32(s.LightSize))
		stage.Scene.LampSize = float32(s.LightSize)
		if !s.FilterGiven {
			f.Filter = render.FilterPCSS
		} else if f.Filter != render.FilterPCSS {
			stage.Notes = append(stage.Notes,
				fmt.Sprintf("--filter %s ignores --light-size; only pcss and the ray tracer follow it", f.Filter))
		}
	} else if f.Filter == render.FilterPCSS {
		if note := EnsureSizes(stage.Scene); note != "" {
			stage.Notes = append(stage.Notes, note)
		}
	}
	return stage, f, nil
}

// AmbientAt returns the way of lighting with the sky at a quality: the one that was chosen, or else its default.
func (s *Settings) AmbientAt(q render.Quality) render.Ambient {
	switch {
	case s.AmbientGiven:
		return s.Frame.Ambient
	case q == render.QualityLow && s.Frame.View != render.ViewAmbient:
		return render.AmbientFlat
	default:
		return render.AmbientOccluded
	}
}

// EnsureSizes gives PCSS something to work with if no light has a size, and then says so.
func EnsureSizes(s *scene.Scene) (note string) {
	if len(s.Lights()) == 0 || slices.ContainsFunc(s.Lights(), func(l scene.Light) bool { return l.Size > 0 }) {
		return ""
	}
	s.SunSize, s.LampSize = mgl32.DegToRad(defaultSunDegrees), defaultLampMetres
	return fmt.Sprintf("no light has a size, so suns get %v° and lamps %v m; --light-size sets it",
		defaultSunDegrees, defaultLampMetres)
}

// LoadShaders returns the shaders to use.
func (s *Settings) LoadShaders() (set *shaders.Set, err error) {
	if s.Shaders != "" {
		set, err = shaders.Load(s.Shaders)
	}
	if s.CustomFilter != "" && err == nil {
		set = set.WithFilter(s.CustomFilter)
	}
	return set, err
}

// RenderOptions returns the options for a renderer.
func (s *Settings) RenderOptions() (o render.Options, err error) {
	o.NewIndex, o.NoExtensions = s.CustomIndex, s.NoExtensions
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
