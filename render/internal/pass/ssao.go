//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/program"
)

// depthNormalPrepass draws the opaque surfaces' depths and normals, at a small size.
type depthNormalPrepass struct{ framebuffer }

func (*depthNormalPrepass) Declare(*Frame) Declaration {
	return Declaration{Name: "prepass", Writes: DepthNormal}
}

func (p *depthNormalPrepass) Draw(f *Frame) error {
	width, height := f.Lighting.Source.PrepassSize()
	if err := p.bind(width, height, true, gl.R32F, gl.RGBA8); err != nil {
		return err
	}
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.DepthFunc(gl.LEQUAL)
	f.Issue(f.calls.depthNormal)
	f.Bind("uPrepassDepth", p.textures[0])
	f.Bind("uPrepassNormal", p.textures[1])
	return nil
}

// ssao is screen-space ambient occlusion. It guesses how thick things are, searches for what blocks the sky, and blurs
// the result across and then up. ssao.frag.glsl has the method.
type ssao struct{ targets [2]framebuffer }

func (*ssao) Declare(*Frame) Declaration {
	return Declaration{Name: "ambient", Reads: DepthNormal, Writes: AmbientOcclusion}
}

func (p *ssao) Draw(f *Frame) error {
	width, height := f.Lighting.Source.PrepassSize()
	for i, fragment := range [...]string{"ssao_thickness", "ssao", "ssao_blur", "ssao_blur"} {
		if err := p.targets[i%2].bind(width, height, false, gl.RG32F); err != nil {
			return err
		}
		if used := f.Use(program.Variant{Files: program.Screen(fragment),
			Style: program.Style{Bounced: f.Bounced}}); used != nil {
			gl.Uniform2f(used.Uniform("uBlurAxis"), float32(i%2), float32(1-i%2))
			f.DrawFullScreen()
		}
		f.Bind("uSSAO", p.targets[i%2].textures[0])
	}
	return nil
}

func (p *ssao) free() {
	p.targets[0].free()
	p.targets[1].free()
}
