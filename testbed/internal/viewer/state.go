//go:build cgo

package viewer

import (
	"io"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// Config is what the window starts with.
type Config struct {
	session.Settings
	Program, Path string // the latter is the scene's, or a built-in one's name
	Stdout        io.Writer
	Say           func(string) // takes each message that the overlay shows
}

// A state is what the window shows. The other parts of the viewer each look after a side of it.
type state struct {
	Config                       // its Frame is the one to draw next
	stage    *assets.Stage       // nil until the first has loaded
	draft    bool                // it lacks its images and its levels of detail, which are still loading
	edition  int                 // counts the changes to the scene and the shaders
	dragged  map[int]geom.Affine // where the mouse has put lights that no file can hold, by number
	editor   *editor.Editor      // of the stage
	question *question           // that the window is waiting on, or nil
	governor governor
	notices  notices
	repaint  bool // what the window shows is out of date
}

// chooseAmbient follows the quality that was asked for. What the governor takes away is only resolution.
func (s *state) chooseAmbient() {
	s.Frame.Ambient = s.AmbientAt(render.QualityHigh)
	if s.governor.keepQuality {
		s.Frame.Ambient = s.AmbientAt(s.Frame.Quality)
	}
	if s.draft {
		s.Frame.Ambient = render.AmbientFlat
	}
}

// softenLights gives the lights a size, for as long as the filter needs one and none has its own.
func (s *state) softenLights() {
	if s.Frame.Filter != render.FilterPCSS {
		session.WithdrawSizes(s.stage.Scene)
	} else if s.stage.Scene.SunSize == 0 {
		if note := session.EnsureSizes(s.stage.Scene); note != "" {
			s.notices.tell("%s", note)
		}
	}
}
