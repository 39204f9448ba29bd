//go:build cgo

package viewer

import (
	"context"
	"fmt"
	"image"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// against is what the left of the window shows.
type against int

const (
	againstNothing  against = iota
	againstSettings         // as they were when the split began
	againstTruth
)

// A split shows something else to the left of a line. The right has the settings that the panel shows.
type split struct {
	*state
	settled bool // its last frame was
	against against
	line    float64 // a share of the window's width
	kept    render.Frame
	tuning  tuning // that goes with it
	layer   layer
	// The left has a renderer of its own, so that each side keeps its maps and its targets.
	renderer *render.Renderer
	options  render.Options
}

// A tuning holds the panel's sliders that are numbers of the scene, which both sides share.
type tuning struct {
	sky, sunSize, lampSize, fog, bloom float32
	tone                               scene.ToneMapper
}

func tuningOf(s *scene.Scene) tuning {
	return tuning{s.Environment.Ambient, s.SunSize, s.LampSize, s.Environment.Fog.Density, s.Bloom, s.ToneMapper}
}

func (t tuning) apply(s *scene.Scene) {
	s.Environment.Ambient, s.SunSize, s.LampSize = t.sky, t.sunSize, t.lampSize
	s.Environment.Fog.Density, s.Bloom, s.ToneMapper = t.fog, t.bloom, t.tone
}

func (s *split) set(to against) {
	s.against, s.kept, s.layer.filled = to, s.Frame, false
	if to != againstSettings {
		s.close()
	} else {
		s.tuning = tuningOf(s.stage.Scene)
		s.edition++
		s.notices.update("kept", "the left keeps these settings; change any to compare")
	}
}

func (s *split) close() {
	if s.renderer != nil {
		s.renderer.Close()
		s.renderer = nil
	}
}

func (s *split) setShaders(set *shaders.Set) error {
	s.options.Shaders = set
	if s.renderer == nil {
		return nil
	}
	return s.renderer.SetShaders(set)
}

// draw draws the kept settings, from where and when the live frame is. Until the user chooses a
// quality, they follow the governor too.
func (s *split) draw(ctx context.Context, live render.Frame) (err error) {
	if s.against != againstSettings {
		return nil
	} else if s.renderer == nil {
		if s.renderer, err = render.New(s.options); err != nil {
			return err
		}
	}
	f := &s.kept
	f.Time, f.Camera, f.Eye, f.CullFrom = live.Time, live.Camera, live.Eye, live.CullFrom
	f.Width, f.Height, f.Light = live.Width, live.Height, min(f.Light, max(len(s.stage.Scene.Lights())-1, 0))
	if !s.governor.keepQuality {
		f.Quality = live.Quality
	}
	defer tuningOf(s.stage.Scene).apply(s.stage.Scene)
	s.tuning.apply(s.stage.Scene)
	stats, err := s.renderer.Draw(ctx, s.stage.Scene, *f)
	s.settled = stats.Settled || err != nil
	if err != nil {
		return err
	}
	return s.layer.setFrame(s.renderer, image.Pt(f.Width, f.Height))
}

// left returns the part of the window that is to the left of the line.
func (s *split) left(window image.Rectangle) image.Rectangle {
	window.Max.X = int(s.line * float64(window.Dx()))
	return window
}

// describe lists the settings of a frame that differ from another's.
func (s *split) describe(f, other render.Frame, t, otherTuning tuning) string {
	var words []string
	own, theirs := s.Settings, s.Settings
	own.Frame, theirs.Frame, own.Errors, theirs.Errors = f, other, false, false
	for _, choice := range append(session.Choices(), session.View()) {
		if i := choice.Get(&own); i != choice.Get(&theirs) {
			words = append(words, choice.Values(&own)[i])
		}
	}
	for bit, name := range session.Switches() {
		if (f.Disable^other.Disable)>>bit&1 != 0 {
			words = append(words, name+" "+onOff(f.Disable>>bit&1 == 0))
		}
	}
	if f.Samples != other.Samples {
		words = append(words, "msaa "+samplesName(f.Samples))
	}
	if f.Exposure != other.Exposure {
		words = append(words, fmt.Sprintf("exposure %.2g", exposureOf(&f)))
	}
	if t.sky != otherTuning.sky {
		words = append(words, fmt.Sprintf("sky light %.2f", t.sky))
	}
	if t.fog != otherTuning.fog || t.bloom != otherTuning.bloom || t.tone != otherTuning.tone {
		words = append(words, fmt.Sprintf("fog %.3f, bloom %.2f, tone %v", t.fog, t.bloom, t.tone))
	}
	if other.Filter == f.Filter && (t.sunSize != otherTuning.sunSize || t.lampSize != otherTuning.lampSize) {
		words = append(words, fmt.Sprintf("sizes %.1f° and %.2f m", mgl32.RadToDeg(t.sunSize), t.lampSize))
	}
	if len(words) == 0 {
		return session.FilterOf(&f)
	}
	return strings.Join(words, ", ")
}

// drawLine draws the line and its handle, and says what each side is.
func (s *split) drawLine(u *ui.UI, p *picture) {
	if s.against == againstNothing {
		return
	}
	live := tuningOf(s.stage.Scene)
	left, right := s.describe(s.kept, p.drawn, s.tuning, live), s.describe(p.drawn, s.kept, live, s.tuning)
	if s.against == againstTruth {
		left, right = "truth", session.FilterOf(&p.drawn)
		if !p.tracing.truth.filled {
			u.Rect(s.left(u.Bounds), ui.Backdrop&^0xff|0x80)
		}
		if t := &p.tracing; t.truth.filled && t.samples > 1 {
			left += fmt.Sprintf(": %d samples, noise %.2g%%", t.samples, t.noise)
		} else if !t.truth.filled || t.busy() {
			left += ": tracing…"
		}
	}
	x, middle, grip := s.left(u.Bounds).Max.X, u.Bounds.Dy()/2, u.Px(11)
	ink, window := ui.Accent, u.Bounds
	if u.Add(ui.Control{
		Name: "split line", Rect: image.Rect(x-grip, 0, x+grip, window.Dy()),
		Drag: func(at image.Point) { s.line = ui.Share(window, at) },
	}) {
		ink = ui.White
	}
	u.Rect(image.Rect(x-u.Px(1), 0, x+u.Px(1), window.Dy()), ink)
	u.Disc(image.Pt(x, middle), grip, ink)
	u.Arrow(image.Pt(x-grip/2, middle), image.Pt(-1, 0), ui.Backdrop)
	u.Arrow(image.Pt(x+grip/2-1, middle), image.Pt(1, 0), ui.Backdrop)
	u.Note(image.Rect(0, middle-u.Px(12), x-grip-u.Px(4), window.Dy()), left, ui.Right, ui.Backdrop)
	u.Note(image.Rect(x+grip+u.Px(4), middle-u.Px(12), window.Dx(), window.Dy()), right, ui.Left, ui.Backdrop)
}
