//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// ssr is screen-space reflections. It draws the smooth opaque surfaces again, and wherever a reflected ray meets
// something in the picture, it puts that in the place of what the probes gave. ssr.frag.glsl has the method.
type ssr struct{}

func (ssr) Declare(f *Frame) Declaration {
	wanted := f.SSR && f.Store.Has(program.Smooth) // by the whole scene, so that the format stays as the camera moves
	return Declaration{
		Name: "reflections", Writes: onlyIf(wanted, Color), Blends: true,
		Reads: AmbientOcclusion | onlyIf(submit.Needs(f.calls.smooth, program.Glossy), Color|Depth),
	}
}

func (ssr) Draw(f *Frame) error {
	gl.DepthFunc(gl.EQUAL)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE)
	f.Issue(f.calls.smooth)
	gl.Disable(gl.BLEND)
	return nil
}
