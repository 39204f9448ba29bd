//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// bloom halves the picture again and again, adds each level to the one before, and mixes the sum into the picture.
type bloom struct{ levels [12]framebuffer }

func (*bloom) Declare(f *Frame) Declaration {
	return Declaration{Name: "bloom", Reads: Color, Writes: onlyIf(f.Bloom > 0, Color)}
}

func (p *bloom) Draw(f *Frame) error {
	used := f.Use(program.Variant{Files: program.Screen("bloom")})
	if used == nil {
		return nil
	}
	resample := func(level int, weight float32) { // -1 is the picture
		if level >= 0 {
			f.Bind("uLevel", p.levels[level].textures[0])
			gpu.Smooth(gpu.TableTarget)
		} else {
			f.Bind("uLevel", 0) // it is not read, but must not be what is drawn to
		}
		gl.Uniform2f(used.Uniform("uSource"), pbr.Flag(level < 0), weight)
		f.DrawFullScreen()
	}
	width, height := f.Target.shape.Width, f.Target.shape.Height
	levels := p.levels[:pbr.BloomLevels(height)]
	for i := range levels {
		width, height = (width+1)/2, (height+1)/2
		if err := levels[i].bind(width, height, false, gl.RGBA32F); err != nil {
			return err
		}
		resample(i-1, 1)
	}
	gl.Enable(gl.BLEND)
	defer gl.Disable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE)
	for i := len(levels) - 2; i >= 0; i-- {
		if err := levels[i].bind(levels[i].width, levels[i].height, false); err != nil {
			return err
		}
		resample(i+1, 1)
	}
	f.Target.resume()
	gl.BlendColor(0, 0, 0, 1-f.Bloom)
	gl.BlendFuncSeparate(gl.ONE, gl.CONSTANT_ALPHA, gl.ZERO, gl.ONE)
	resample(0, f.Bloom/float32(len(levels)))
	return nil
}

func (p *bloom) free() {
	for i := range p.levels {
		p.levels[i].free()
	}
}
