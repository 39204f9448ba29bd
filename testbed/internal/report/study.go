// Package report measures what each way of drawing shadows costs and how wrong it is, and writes that as a web page.
package report

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/bench"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// mostLights is how many are scored in a view. Each takes a frame for every setting.
const mostLights = 8

// A Study is the measuring of one scene.
type Study struct {
	Renderer session.Renderer
	Stage    *assets.Stage
	Frame    render.Frame // as the flags and the file ask
	Filter   string       // the name of that frame's
	Cameras  []int
	Settings []Setting
	Progress func() // is called Steps times

	frames int // that it takes to time the frame's own settings
}

// A Scene is what a study has found.
type Scene struct {
	Name     string
	Warnings []string
	Notes    []string // what the loader added
	Sharp    bool     // pcss was tried, but no light has a size
	Views    []Viewpoint
	Means    []Result // of each setting over the views, with no pictures
	Sweep    bench.Sweep
}

// A Viewpoint is what was found through one camera.
type Viewpoint struct {
	Name            string
	Lights, Reached int // those that were scored, and those that reach the picture
	Truth           Picture
	Results         []Result
	PathTraced      Picture
	Ambients        []AmbientResult
}

// An AmbientResult is what one way of finding the indirect light costs, and how wrong the whole picture then is.
type AmbientResult struct {
	Ambient     render.Ambient
	Cost, Error float64 // in milliseconds, and in percent
	Picture     Picture
}

// A Result is what one setting costs, and how wrong it is.
type Result struct {
	Setting
	Cost, Noise     float64 // in milliseconds, and as a percentage of that
	Tally           pathtracer.Tally
	Picture, Errors Picture
}

// Steps returns the length of the study.
func (s *Study) Steps() int { return len(s.Cameras)*(2+len(s.Settings)) + bench.SweepRows() }

// Run tries every setting through every camera, and then sweeps the optimisations through the first.
func (s *Study) Run(ctx context.Context, name string) (found Scene, err error) {
	found = Scene{Name: name, Warnings: s.Stage.Warnings, Notes: s.Stage.Notes}
	found.Sharp = !session.HasSizes(s.Stage.Scene) && slices.ContainsFunc(s.Settings,
		func(c Setting) bool { return c.apply(s.Frame).Filter == render.FilterPCSS })
	if err := s.check(ctx); err != nil {
		return found, err
	}
	for _, camera := range s.Cameras {
		view, err := s.view(ctx, camera)
		if err != nil {
			return found, fmt.Errorf("%s, %s: %w", name, view.Name, err)
		}
		found.Views = append(found.Views, view)
	}
	found.Means = means(found.Views)
	const warmUp = 3 // frames, after which the cache has every map that it will keep
	job := s.job(s.Frame)
	job.Frame.Camera, job.Warmup, job.Frames = s.Cameras[0], warmUp, s.frames
	found.Sweep, err = job.Sweep(ctx, s.Progress)
	return found, err
}

// means averages each setting's cost over some views, and pools its pixels.
func means(views []Viewpoint) []Result {
	all, share := make([]Result, len(views[0].Results)), 1/float64(len(views))
	for _, view := range views {
		for i, r := range view.Results {
			all[i].Setting, all[i].Cost, all[i].Noise = r.Setting, all[i].Cost+share*r.Cost, all[i].Noise+share*r.Noise
			all[i].Tally.Add(r.Tally)
		}
	}
	return all
}

// check draws a tiny frame with each plug-in at its best quality, so that one that is broken, or too large for the
// GPU, fails at once and not after minutes.
func (s *Study) check(ctx context.Context) error {
	for i, setting := range s.Settings {
		f := setting.apply(s.Frame)
		best := i+1 == len(s.Settings) || setting.Series() != s.Settings[i+1].Series()
		if f.Technique == "" && f.Splits == nil || !best {
			continue
		}
		f.Width, f.Height, f.Camera = 16, 9, s.Cameras[0]
		if _, err := s.Renderer.Draw(ctx, s.Stage.Scene, f); err != nil {
			return fmt.Errorf("%s: %w", setting.Series(), err)
		}
	}
	return nil
}

func (s *Study) job(f render.Frame) *bench.Job {
	job := bench.NewJob()
	job.Renderer, job.Scene, job.Frame, job.Filter = s.Renderer, s.Stage.Scene, f, s.Filter
	return job
}

func (s *Study) view(ctx context.Context, camera int) (v Viewpoint, err error) {
	f, world := s.Frame, s.Stage.Scene
	f.Camera, v.Name = camera, fmt.Sprint("camera ", camera)
	if name := world.Cameras()[camera].Name; name != "" {
		v.Name += ": " + name
	}
	lights, err := s.lightsInView(ctx, f)
	if err != nil {
		return v, err
	}
	v.Reached, lights = len(lights), lights[:min(len(lights), mostLights)]
	v.Lights = len(lights)

	tracer, err := session.Tracer(ctx, world, f, nil)
	if err != nil {
		return v, err
	}
	truth, err := session.Truth(ctx, tracer, &f, nil)
	if err != nil {
		return v, err
	}
	v.Truth = photograph(truth.Image)
	sheet, err := pathtracer.NewSheet(ctx, tracer, image.Rect(0, 0, f.Width, f.Height))
	if err != nil {
		return v, err
	}
	s.Progress()
	for _, setting := range s.Settings {
		result, err := s.try(ctx, setting, f, lights, sheet)
		if err != nil {
			return v, fmt.Errorf("%v: %w", setting, err)
		}
		v.Results = append(v.Results, result)
		s.Progress()
	}
	defer s.Progress()
	return v, s.tryAmbients(ctx, f, &v)
}

func (s *Study) tryAmbients(ctx context.Context, f render.Frame, v *Viewpoint) error {
	world := s.Stage.Scene
	truth, err := reference.Render(ctx, world, session.Tracing{Bounces: probes.Bounces}.LightTruth(f))
	if err != nil {
		return err
	}
	v.PathTraced = photograph(truth.Image)
	for f.Ambient = render.AmbientFlat; f.Ambient <= render.AmbientBounced; f.Ambient++ {
		score, err := session.ScoreLight(ctx, s.Renderer, world, f, truth.Linear)
		if err != nil {
			return err
		}
		cost, _, _, err := s.job(f).Repeat(ctx)
		if err != nil {
			return err
		}
		picture, err := s.Renderer.Image()
		if err != nil {
			return err
		}
		v.Ambients = append(v.Ambients, AmbientResult{f.Ambient, cost, score.Error, photograph(picture)})
	}
	return nil
}

// lightsInView returns the lights that cast shadows into a frame, starting with the one that reaches most of it.
func (s *Study) lightsInView(ctx context.Context, f render.Frame) (lights []int, err error) {
	reaches, err := session.Reaches(ctx, s.Renderer, s.Stage.Scene, f)
	for i, share := range reaches {
		if share > 0 && !s.Stage.Scene.Lights()[i].NoShadow {
			lights = append(lights, i)
		}
	}
	slices.SortStableFunc(lights, func(a, b int) int { return cmp.Compare(reaches[b], reaches[a]) })
	return lights, err
}

func (s *Study) try(
	ctx context.Context, setting Setting, f render.Frame, lights []int, sheet *pathtracer.Sheet,
) (r Result, err error) {
	r.Setting, f = setting, setting.apply(f)
	var frames int
	if r.Cost, r.Noise, frames, err = s.job(f).Repeat(ctx); err != nil {
		return r, err
	} else if s.frames == 0 || f.Quality == s.Frame.Quality && setting.Filter.Name == s.Filter {
		s.frames = frames
	}
	picture, err := s.Renderer.Image()
	if err != nil {
		return r, err
	}
	sheet.Clear()
	for _, f.Light = range lights {
		mask, err := session.Mask(ctx, s.Renderer, s.Stage.Scene, f)
		if err != nil {
			return r, err
		}
		tally, err := sheet.Compare(ctx, f.Light, mask)
		if err != nil {
			return r, err
		}
		r.Tally.Add(tally)
	}
	r.Picture, r.Errors = photograph(picture), diagram(sheet.Errors())
	return r, nil
}
