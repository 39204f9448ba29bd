//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/program"
)

// fog finds the light that the fog scatters at a small size, blurs that across and then up, and lays it over the
// picture. fog_scatter.frag.glsl has the method.
type fog struct{ targets [2]framebuffer }

func (*fog) Declare(f *Frame) Declaration {
	return Declaration{Name: "fog", Reads: Depth, Writes: onlyIf(f.Fog, Color), Blends: true}
}

func (p *fog) Draw(f *Frame) error {
	width, height := f.Lighting.Source.PrepassSize()
	s := f.Style()
	style := program.Style{LogDepth: s.LogDepth, Lights: s.Lights, TintedShadows: s.TintedShadows, Fog: true,
		IndirectOnly: s.IndirectOnly}
	for i, fragment := range [...]string{"fog_scatter", "fog_blur", "fog_blur"} {
		if err := p.targets[i%2].bind(width, height, false, gl.RGBA32F); err != nil {
			return err
		}
		if used := f.Use(program.Variant{Files: program.Screen(fragment), Style: style}); used != nil {
			gl.Uniform2f(used.Uniform("uBlurAxis"), float32(i%2), float32(1-i%2))
			f.DrawFullScreen()
		}
		f.Bind("uScattered", p.targets[i%2].textures[0])
		style = program.Style{LogDepth: s.LogDepth}
	}
	f.Target.resume()
	if f.Use(program.Variant{Files: program.Screen("fog"), Style: style}) != nil {
		gl.Enable(gl.BLEND)
		gl.BlendFuncSeparate(gl.ONE, gl.SRC_ALPHA, gl.ZERO, gl.SRC_ALPHA)
		f.DrawFullScreen()
		gl.Disable(gl.BLEND)
	}
	return nil
}

func (p *fog) free() {
	p.targets[0].free()
	p.targets[1].free()
}
