//go:build cgo

package pass

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/drawlist"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// Color draws the picture: opaque surfaces, the sky, then blended surfaces.
type Color struct {
	block        uint32
	lights, bins table
}

// A table is a texture that is written whole in every frame.
type table struct {
	name          uint32
	width, height int
}

func (t *table) write(unit uint32, internal int32, format, kind uint32, width, height int, data unsafe.Pointer) {
	if t.name == 0 || width != t.width || height > t.height {
		gpu.Free(gl.DeleteTextures, &t.name)
		t.name = gpu.NewTexture(unit)
		t.width = width
		t.height = min(height+height/2+32, glstate.MaxSize)
		gl.TexImage2D(gl.TEXTURE_2D, 0, internal, int32(t.width), int32(t.height), 0, format, kind, nil)
	}
	gpu.BindTexture(unit, t.name)
	if height > 0 {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, int32(width), int32(height), format, kind, data)
	}
}

func (p *Color) sendLighting(l *lighting.Table) error {
	if len(l.Rows) > glstate.MaxSize || l.Words > glstate.MaxSize {
		return fmt.Errorf("%d lights are in view, which is more than the limit of %d", len(l.Rows), glstate.MaxSize)
	}
	if p.block == 0 {
		p.block = gpu.New(gl.GenBuffers)
	}
	gl.BindBufferBase(gl.UNIFORM_BUFFER, glstate.FrameBinding, p.block)
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(*l.Block)), unsafe.Pointer(l.Block), gl.STREAM_DRAW)
	rows, _ := gpu.Data(l.Rows)
	p.lights.write(glstate.LightUnit, gl.RGBA32F, gl.RGBA, gl.FLOAT, int(unsafe.Sizeof(lighting.Row{}))/16, len(l.Rows), rows)
	p.bins.write(glstate.BinUnit, gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, l.Words, lighting.BinCount, unsafe.Pointer(&l.Bins[0]))
	return nil
}

// Draw draws the camera's list into the bound target. A view of one light has no sky, and blends nothing.
func (p *Color) Draw(s *submit.Submitter, seen *drawlist.List, l *lighting.Table, oneLight bool) error {
	if err := p.sendLighting(l); err != nil {
		return err
	}
	s.Open()
	opaque := s.Queue(seen.Views[0].Opaque, program.Main)
	blended := s.QueueInOrder(seen.Views[0].Blended, program.Main)
	s.Send(seen.Instances)
	s.Look(l.Source.Eye.Transform.Position(), &l.Clip)

	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL) // of two coplanar surfaces, the later shows
	s.Issue(opaque)
	if !oneLight {
		gl.Disable(gl.CULL_FACE)
		gl.DepthMask(false)
		if s.Use(program.Variant{Files: program.Sky}) != nil {
			s.Cover()
		}
		gl.Enable(gl.BLEND)
	}
	s.Issue(blended)
	return s.Err()
}

// Free deletes its tables.
func (p *Color) Free() {
	gpu.Free(gl.DeleteBuffers, &p.block)
	gpu.Free(gl.DeleteTextures, &p.lights.name)
	gpu.Free(gl.DeleteTextures, &p.bins.name)
}
