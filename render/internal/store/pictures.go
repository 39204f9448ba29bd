//go:build cgo

package store

import (
	"cmp"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// Pictures holds what users' shaders sample: their images, and the last picture of each view that has a name.
type Pictures struct {
	driver *gpu.Driver
	images map[*image.NRGBA]*userImage // white is under nil
	views  map[string]*viewPicture
	frames int
}

type userImage struct {
	texture uint32
	used    bool // since the last sweep
}

type viewPicture struct {
	texture, framebuffer uint32
	size                 image.Point
	mipmapped            bool
}

// Bind binds a shader's textures for a program that was made from it.
func (s *Pictures) Bind(p *program.Program, shader *scene.Shader) error {
	for i, name := range p.Samplers {
		unit, picture := s.driver.Unit(program.UserSampler(i)), shader.Textures[name]
		if view := s.views[name]; view != nil && picture == nil {
			gpu.BindTexture(unit, view.texture)
			if !view.mipmapped {
				view.mipmapped = true
				gl.GenerateMipmap(gl.TEXTURE_2D)
			}
			continue
		}
		if s.images[picture] == nil {
			if err := shader.CheckInputs(); err != nil {
				return err
			}
			s.images[picture] = &userImage{texture: uploadUserImage(picture)}
		}
		s.images[picture].used = true
		gpu.BindTexture(unit, s.images[picture].texture)
	}
	return nil
}

func uploadUserImage(picture *image.NRGBA) uint32 {
	white := &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	texture := upload(textureKey{cmp.Or(picture, white), pbr.Numbers})
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	return texture
}

// Keep copies a view's finished picture from a framebuffer, and turns it over so that its top row is at V = 0.
func (s *Pictures) Keep(name string, framebuffer uint32, size image.Point) {
	view, width, height := s.views[name], int32(size.X), int32(size.Y)
	if view == nil {
		view = &viewPicture{texture: gpu.NewTexture(0), framebuffer: gpu.NewFramebuffer()}
		s.views[name] = view
		gpu.Smooth(gl.TEXTURE_2D)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, view.framebuffer)
	if view.size != size {
		gpu.BindTexture(0, view.texture)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.FramebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, view.texture, 0)
	}
	view.size, view.mipmapped = size, false
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

// sweep counts a frame, and now and then deletes the images that have not been used for a while. That is soon if there
// are many, as when a program gives a new one in every frame.
func (s *Pictures) sweep() {
	const patience = 2048 // frames times images
	if s.frames++; s.frames*len(s.images) < patience || s.frames < 16 {
		return
	}
	s.frames = 0
	for key, picture := range s.images {
		if !picture.used {
			gpu.Free(gl.DeleteTextures, &picture.texture)
			delete(s.images, key)
		}
		picture.used = false
	}
}

func (s *Pictures) free() {
	for _, picture := range s.images {
		gpu.Free(gl.DeleteTextures, &picture.texture)
	}
	for _, view := range s.views {
		gpu.Free(gl.DeleteTextures, &view.texture)
		gpu.Free(gl.DeleteFramebuffers, &view.framebuffer)
	}
}
