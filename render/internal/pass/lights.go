//go:build cgo

package pass

import (
	"fmt"
	"image"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// Lights keeps the GPU's copy of what surfaces are lit by: the frame's lights, and the sky.
type Lights struct {
	block     uint32
	lights    gpu.Table
	constants uint32
	slides    []*image.NRGBA // that it has

	sky                   *pbr.Sky // that the next two are of, or will be
	prefiltered, panorama uint32
	glossy                bool // the first has its specular levels
}

// Send sends and binds a frame's table.
func (p *Lights) Send(d *gpu.Driver, l *lighting.Table) error {
	if len(l.Texels()) > gpu.MaxSize*lighting.RowTexels {
		return fmt.Errorf("%d lights are in view, which is more than a texture of %d rows holds", len(l.Rows),
			gpu.MaxSize)
	}
	if p.block == 0 {
		p.block = gpu.New(gl.GenBuffers)
	}
	if p.constants == 0 || !slices.Equal(p.slides, l.Source.Slides) {
		if err := p.sendConstants(l.Source.Slides); err != nil {
			return err
		}
	}
	gl.BindBufferBase(gl.UNIFORM_BUFFER, program.FrameBinding, p.block)
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(*l.Block)), unsafe.Pointer(l.Block), gl.STREAM_DRAW)
	gpu.BindTable(d.Unit("uConstants"), p.constants)
	lights := gpu.Layout{Unit: d.Unit("uLights"), Width: lighting.RowTexels, Texel: gpu.Vec4()}
	if err := gpu.Fill(&p.lights, lights, l.Texels()); err != nil {
		return fmt.Errorf("allocating a table for %d lights: %w", len(l.Rows), err)
	}
	return nil
}

// sendConstants makes one texture of the DFG table, the LTC table to its right, and the slides above, eight to a row.
func (p *Lights) sendConstants(slides []*image.NRGBA) error {
	const across, side, tables = 8, pbr.SlideSize, pbr.DFGSize
	rows := (len(slides) + across - 1) / across
	if most := (gpu.MaxSize - tables) / side * across; len(slides) > most {
		return fmt.Errorf("the spots project %d different pictures, which is more than the limit of %d", len(slides),
			most)
	}
	gpu.Free(gl.DeleteTextures, &p.constants)
	p.constants = gpu.NewSmoothTable(0, max(2*tables, side*min(len(slides), across)), tables+side*rows)
	p.slides = append(p.slides[:0], slides...)
	gl.TexSubImage2D(gpu.TableTarget, 0, 0, 0, tables, tables, gl.RGBA, gl.FLOAT, unsafe.Pointer(pbr.DFGTable()))
	gl.TexSubImage2D(gpu.TableTarget, 0, tables, 0, tables, tables, gl.RGBA, gl.FLOAT, gl.Ptr([]byte(pbr.LTCTable())))
	for i, picture := range slides {
		gl.TexSubImage2D(gpu.TableTarget, 0, int32(i%across*side), int32(tables+i/across*side), side, side, gl.RGB,
			gl.FLOAT, unsafe.Pointer(&pbr.NewSlide(picture, side).Pix[0]))
	}
	return gpu.Err()
}

// SendSky binds a sky, which may be nil. Its blurred levels are made only for a scene that mirrors it, and its
// picture is sent only if that is shown.
func (p *Lights) SendSky(d *gpu.Driver, s *pbr.Sky, glossy, shown bool) error {
	if s != p.sky {
		p.freeSky()
		p.sky = s
	}
	if s != nil && p.prefiltered == 0 {
		p.prefiltered = gpu.NewSmoothTable(d.Unit("uPrefiltered"), pbr.PrefilterSize+1, 2*pbr.PrefilterSize)
		sendOctahedron(&s.Diffuse, pbr.PrefilterSize/2+1, pbr.PrefilterSize+1)
	}
	gpu.BindTable(d.Unit("uPrefiltered"), p.prefiltered)
	if s != nil && glossy && !p.glossy {
		if err := s.Prefilter(); err != nil {
			return err
		}
		top := 0
		for _, level := range s.Specular() {
			sendOctahedron(&level, 0, top)
			top += level.Size + 1
		}
		p.glossy = true
	}
	if s != nil && shown && p.panorama == 0 {
		p.panorama = gpu.NewTexture(d.Unit("uPanorama"))
		gpu.Smooth(gl.TEXTURE_2D)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT)
		sendPanorama(s.Shown)
	}
	gpu.BindTexture(d.Unit("uPanorama"), p.panorama)
	return nil
}

func sendOctahedron(o *pbr.Octahedron, left, top int) {
	side := int32(o.Size + 1)
	gl.TexSubImage2D(gpu.TableTarget, 0, int32(left), int32(top), side, side, gl.RGB, gl.FLOAT,
		unsafe.Pointer(&o.Values[0]))
}

func (p *Lights) freeSky() {
	p.glossy = false
	gpu.Free(gl.DeleteTextures, &p.prefiltered)
	gpu.Free(gl.DeleteTextures, &p.panorama)
}

// Free deletes it all.
func (p *Lights) Free() {
	gpu.Free(gl.DeleteBuffers, &p.block)
	gpu.Free(gl.DeleteTextures, &p.constants)
	p.lights.Free()
	p.freeSky()
}
