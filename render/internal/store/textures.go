//go:build cgo

package store

import (
	"image"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"golang.org/x/image/draw"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/mipmap"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// upload makes a texture with all its levels.
func upload(key textureKey) uint32 {
	levels, format := []*image.NRGBA{key.image}, int32(gl.RGBA8)
	switch key.content {
	case pbr.Color:
		format = gl.SRGB8_ALPHA8
	case pbr.Coverage:
		levels, format = mipmap.Coverage(key.image), gl.SRGB8_ALPHA8
	case pbr.Normals:
		levels = mipmap.Normals(key.image)
	default:
	}
	name := gpu.NewTexture(0)
	for level, picture := range levels {
		gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(picture.Stride/4))
		gl.TexImage2D(gl.TEXTURE_2D, int32(level), format, int32(picture.Rect.Dx()), int32(picture.Rect.Dy()), 0,
			gl.RGBA,
			gl.UNSIGNED_BYTE, unsafe.Pointer(&picture.Pix[0]))
	}
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	if len(levels) == 1 {
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	return name
}

// uploadPacked makes the array texture of a material that has more maps than there are units. Each layer is as large
// as the largest map. A colour goes in RGB and a scalar in alpha, since sRGB leaves that linear.
func uploadPacked(m *scene.Material, with program.Feature) uint32 {
	var slots []int
	var size image.Point
	for slot, t := range m.Maps() {
		if _, packed := program.PackedLayer(with, slot); packed {
			slots, size = append(slots, slot), image.Pt(max(size.X, t.Image.Rect.Dx()), max(size.Y, t.Image.Rect.Dy()))
		}
	}
	name := gpu.New(gl.GenTextures)
	gl.ActiveTexture(gl.TEXTURE0)
	gl.BindTexture(gl.TEXTURE_2D_ARRAY, name)
	gl.TexImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.SRGB8_ALPHA8, int32(size.X), int32(size.Y), int32(len(slots)), 0, gl.RGBA,
		gl.UNSIGNED_BYTE, nil)
	layer := image.NewRGBA(image.Rectangle{Max: size})
	for i, slot := range slots {
		t, s, scaler := m.Maps()[slot], pbr.Slots()[slot], draw.Scaler(draw.BiLinear)
		if t.Nearest {
			scaler = draw.NearestNeighbor
		}
		scaler.Scale(layer, layer.Rect, opaque(t.Image, s), t.Image.Rect, draw.Src, nil)
		for p := range slices.Chunk(layer.Pix, 4) {
			p[3] = p[0]
		}
		gl.TexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, int32(i), int32(size.X), int32(size.Y), 1, gl.RGBA,
			gl.UNSIGNED_BYTE, unsafe.Pointer(&layer.Pix[0]))
	}
	gl.GenerateMipmap(gl.TEXTURE_2D_ARRAY)
	return name
}

// opaque returns a copy of a map with no alpha, for scaling. A scalar is moved to red.
func opaque(picture *image.NRGBA, s pbr.Slot) *image.RGBA {
	copied := image.NewRGBA(picture.Rect)
	for y := range picture.Rect.Dy() {
		copy(copied.Pix[y*copied.Stride:][:copied.Stride], picture.Pix[y*picture.Stride:])
	}
	for p := range slices.Chunk(copied.Pix, 4) {
		p[0], p[3] = p[s.Channel], 255
	}
	return copied
}
