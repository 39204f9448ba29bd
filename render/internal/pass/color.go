//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// Color draws the picture: opaque surfaces, the sky, then blended surfaces and glass.
//
// Depths are laid first, so that a pixel is shaded once. Sorting from front to back would save that pass, but it
// would split instanced draws, and two coplanar surfaces would swap as the camera moved. Characters are left
// out of it: their triangles are so small that placing them twice costs more than it saves.
type Color struct {
	// Relief is the calls for the ambient pass, if the frame has one.
	Relief []submit.Call

	depths, opaque, dense, blended []submit.Call
}

// Queue sends the camera's list.
func (p *Color) Queue(s *submit.Submitter, seen *drawlist.List, l *lighting.Table) {
	view := &seen.Views[0]
	s.Open()
	*p = Color{}
	if s.Style().Occluded {
		p.Relief = s.Queue(submit.DepthNormal, view.Opaque, view.Blended)
	}
	if !s.Style().LogDepth { // a pixel that writes its depth is shaded before it is tested
		p.depths = s.Queue(submit.Depth, view.Opaque)
	}
	p.opaque, p.dense = s.Queue(submit.Main, view.Opaque), s.Queue(submit.Dense, view.Blended)
	p.blended = s.QueueInOrder(submit.Main, view.Blended)
	s.Send(seen.Instances)
	s.Look(l.Source.Eye.Transform.Position(), &l.Clip)
}

// DrawDepths starts on what was queued, in a target that has been begun. The three methods below follow it in order.
func (p *Color) DrawDepths(s *submit.Submitter) {
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL) // of two coplanar surfaces, the later shows
	layDepths(s, p.depths)
}

// DrawOpaque shades the opaque surfaces.
func (p *Color) DrawOpaque(s *submit.Submitter) { s.Issue(p.opaque) }

// DrawSky fills the rest. A view of numbers has no sky.
func (p *Color) DrawSky(s *submit.Submitter) {
	style := s.Style()
	if style.View == program.ColorView && s.Use(program.Variant{Files: program.Sky, Style: style.ForSky()}) != nil {
		s.DrawFullScreen()
	}
}

// DrawBlended adds glass and blended surfaces. A view of numbers draws them as if they were opaque.
func (p *Color) DrawBlended(s *submit.Submitter, target *Target) {
	if s.Style().View == program.ColorView {
		if submit.Needs(p.blended, program.Refracts) {
			target.BindBackdrop()
		}
		layDepths(s, p.dense)
		gl.DepthMask(false)
		gl.Enable(gl.BLEND)
		gl.BlendFunc(gl.ONE, gl.SRC1_COLOR) // a shader's second output says how much to keep of each channel
	}
	s.Issue(p.blended)
	gl.Disable(gl.BLEND)
}

func layDepths(s *submit.Submitter, calls []submit.Call) {
	gl.ColorMask(false, false, false, false)
	s.Issue(calls)
	gl.ColorMask(true, true, true, true)
}
