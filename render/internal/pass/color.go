//go:build cgo

package pass

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/drawlist"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// Color draws the picture: opaque surfaces, the sky, then blended surfaces.
//
// Depths are laid first, so that a pixel is shaded once. Sorting from front to back would save that pass, but it
// would split instanced draws, and two coplanar surfaces would swap as the camera moved. Characters are left
// out of it: their triangles are so small that placing them twice costs more than it saves.
type Color struct {
	block  uint32
	lights gpu.Table[mgl32.Vec4]
	bins   gpu.Table[uint32]
}

func (p *Color) sendLighting(l *lighting.Table) error {
	if len(l.Rows) > gpu.MaxSize || l.Words > gpu.MaxSize {
		return fmt.Errorf("%d lights are in view, which is more than the limit of %d", len(l.Rows), gpu.MaxSize)
	}
	if p.block == 0 {
		p.block = gpu.New(gl.GenBuffers)
	}
	gl.BindBufferBase(gl.UNIFORM_BUFFER, glstate.FrameBinding, p.block)
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(*l.Block)), unsafe.Pointer(l.Block), gl.STREAM_DRAW)
	p.lights.Write(glstate.LightUnit, lighting.RowTexels, l.Texels())
	p.bins.Write(glstate.BinUnit, l.Words, l.Bins)
	return nil
}

// Draw draws the camera's list into the bound target. A view of one light has no sky, and blends nothing.
func (p *Color) Draw(s *submit.Submitter, seen *drawlist.List, l *lighting.Table, oneLight bool) error {
	if err := p.sendLighting(l); err != nil {
		return err
	}
	s.Open()
	var depths []submit.Call
	if !s.Style().LogDepth { // a pixel that writes its depth is shaded before it is tested
		depths = s.Queue(submit.Depth, seen.Views[0].Opaque)
	}
	opaque := s.Queue(submit.Main, seen.Views[0].Opaque)
	dense := s.Queue(submit.Dense, seen.Views[0].Blended)
	blended := s.QueueInOrder(submit.Main, seen.Views[0].Blended)
	s.Send(seen.Instances)
	s.Look(l.Source.Eye.Transform.Position(), &l.Clip)

	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL) // of two coplanar surfaces, the later shows
	layDepths(s, depths)
	s.Issue(opaque)
	if !oneLight {
		if s.Use(program.Variant{Files: program.Sky}) != nil {
			s.DrawFullScreen()
		}
		layDepths(s, dense)
		gl.DepthMask(false)
		gl.Enable(gl.BLEND)
	}
	s.Issue(blended)
	return s.Err()
}

func layDepths(s *submit.Submitter, calls []submit.Call) {
	gl.ColorMask(false, false, false, false)
	s.Issue(calls)
	gl.ColorMask(true, true, true, true)
}

// Free deletes its tables.
func (p *Color) Free() {
	gpu.Free(gl.DeleteBuffers, &p.block)
	p.lights.Free()
	p.bins.Free()
}
