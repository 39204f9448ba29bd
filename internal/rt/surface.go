package rt

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// This file reads a material at a hit.

type vec = spatial.Vec

func xyz(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }
func grey(v float64) vec      { return xyz(v, v, v) }

// Blend interpolates an attribute of the vertices.
func (h *Hit) Blend(at func(vertex uint32) vec) vec {
	return at(h.Corners[0]).Scale(h.Barycentric.X).Add(at(h.Corners[1]).Scale(h.Barycentric.Y)).
		Add(at(h.Corners[2]).Scale(h.Barycentric.Z))
}

// Edges returns two sides of the triangle, in the space of an attribute.
func (h *Hit) Edges(at func(vertex uint32) vec) (ab, ac vec) {
	a := at(h.Corners[0])
	return at(h.Corners[1]).Sub(a), at(h.Corners[2]).Sub(a)
}

// Vertex returns the position of a vertex, in the mesh's own space.
func (h *Hit) Vertex(vertex uint32) vec {
	return spatial.Wide(h.Instance.Mesh.Positions[vertex])
}

// uv returns a map's coordinates at the hit.
func (h *Hit) uv(m *model.Map) (u, v float64) {
	if set := h.Instance.Mesh.UV[m.UVSet]; len(set) > 0 {
		a, b, c, w := &set[h.Corners[0]], &set[h.Corners[1]], &set[h.Corners[2]], h.Barycentric
		u, v = w.Dot(xyz(float64(a[0]), float64(b[0]), float64(c[0]))),
			w.Dot(xyz(float64(a[1]), float64(b[1]), float64(c[1])))
	}
	if t := &m.Transform; t[8] != 0 || *t != (mgl32.Mat3{}) {
		u, v = float64(t[0])*u+float64(t[3])*v+float64(t[6]), float64(t[1])*u+float64(t[4])*v+float64(t[7])
	}
	return u, v
}

// A footprint is the four texels round a hit, and their weights.
type footprint struct {
	offsets [4]int
	weights [4]float64
}

func (h *Hit) footprint(m *model.Map) footprint {
	u, v := h.uv(m)
	size := m.Image.Rect.Size()
	x, y := u*float64(size.X)-0.5, v*float64(size.Y)-0.5
	if m.Nearest {
		x, y = math.Floor(x+0.5), math.Floor(y+0.5)
	}
	across, down := x-math.Floor(x), y-math.Floor(y)
	left, right := 4*wrap(int(math.Floor(x)), size.X, m.WrapU), 4*wrap(int(math.Floor(x))+1, size.X, m.WrapU)
	top, bottom := m.Image.Stride*wrap(int(math.Floor(y)), size.Y, m.WrapV), m.Image.Stride*wrap(int(math.Floor(y))+1,
		size.Y, m.WrapV)
	return footprint{
		[4]int{top + left, top + right, bottom + left, bottom + right},
		[4]float64{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down},
	}
}

func wrap(i, size int, mode model.Wrap) int {
	if uint(i) < uint(size) {
		return i
	}
	switch mode {
	case model.Clamp:
		return min(max(i, 0), size-1)
	case model.Mirror:
		i = wrap(i, 2*size, model.Repeat)
		return min(i, 2*size-1-i)
	default:
		return (i%size + size) % size
	}
}

// PrefetchMaps starts to load the texels that most materials read, so that their cache misses overlap. It guesses that
// the maps repeat, and share their coordinates.
func (h *Hit) PrefetchMaps() {
	m := h.Instance.Mesh.Material
	if m.BaseColorMap.Image == nil {
		return
	}
	u, v := h.uv(&m.BaseColorMap)
	u, v = u-math.Floor(u), v-math.Floor(v)
	for _, texture := range [...]*image.NRGBA{m.BaseColorMap.Image, m.NormalMap.Image, m.MetallicRoughnessMap.Image} {
		if texture == nil {
			continue
		}
		at := int(v*float64(texture.Rect.Dy())-0.5)*texture.Stride + 4*int(u*float64(texture.Rect.Dx()))
		if below := at + texture.Stride; at >= 0 && below > at && below < len(texture.Pix) {
			cpu.Prefetch(texture.Pix[at : at+1])
			cpu.Prefetch(texture.Pix[below : below+1])
		}
	}
}

// Texel filters the full-size image. A missing one is white. Where alpha is coverage, a texel's colour counts by it.
func (h *Hit) Texel(m *model.Map, encoded bool) (color vec, alpha float64) {
	if m.Image == nil {
		return grey(1), 1
	}
	f, decoded, covered := h.footprint(m), pbr.SRGBTable(), vec{}
	for i, weight := range f.weights {
		p := m.Image.Pix[f.offsets[i]:][:4]
		value := xyz(float64(p[0]), float64(p[1]), float64(p[2])).Scale(1.0 / 255)
		if encoded {
			value = xyz(decoded[p[0]], decoded[p[1]], decoded[p[2]])
		}
		color, alpha = color.Add(value.Scale(weight)), alpha+weight*float64(p[3])/255
		covered = covered.Add(value.Scale(weight * float64(p[3]) / 255))
	}
	if material := h.Instance.Mesh.Material; m == &material.BaseColorMap && material.Alpha != model.Opaque &&
		alpha > 0 {
		return covered.Scale(1 / alpha), alpha
	}
	return color, alpha
}

// BaseColor returns the linear colour and the alpha, with the texture, the vertex colours and the tint.
func (h *Hit) BaseColor() (color vec, alpha float64) {
	mesh := h.Instance.Mesh
	color, alpha = h.Texel(&mesh.Material.BaseColorMap, true)
	if tint := spatial.Wide(h.Instance.Tint); tint != (vec{}) {
		color = color.Mul(tint)
	}
	if len(mesh.Colors) > 0 {
		color = color.Mul(h.Blend(func(v uint32) vec { return spatial.Wide(mesh.Colors[v].Vec3()) }))
		alpha *= h.Blend(func(v uint32) vec { return grey(float64(mesh.Colors[v][3])) }).X
	}
	return color.Mul(spatial.Wide(mesh.Material.BaseColor.Vec3())), alpha * float64(mesh.Material.BaseColor[3])
}

// Solid reports whether the material's alpha at a hit is enough to block light.
func (h *Hit) Solid() bool {
	m := h.Instance.Mesh.Material
	if m.Alpha == model.Opaque {
		return true
	}
	alpha := 1.0
	if t := &m.BaseColorMap; t.Image != nil {
		f := h.footprint(t)
		alpha = 0
		for i, weight := range f.weights {
			alpha += weight * float64(t.Image.Pix[f.offsets[i]+3]) / 255
		}
	}
	if colors := h.Instance.Mesh.Colors; len(colors) > 0 {
		alpha *= h.Blend(func(v uint32) vec { return grey(float64(colors[v][3])) }).X
	}
	return alpha*float64(m.BaseColor[3]) >= float64(m.ShadowCutoff())
}

// Blocks reports whether the surface stops light here.
func (h *Hit) Blocks() bool { return !h.Instance.NoCast && h.Solid() }

// Glows reports whether a material gives light of its own.
func Glows(m *model.Material) bool { return m.Unlit || m.Emissive != mgl32.Vec3{} }

// Emitted returns the radiance that a hit sends back along its ray, whatever falls on it.
func (h *Hit) Emitted() vec {
	m := h.Instance.Mesh.Material
	if !Glows(m) || !h.Front && !m.DoubleSided || m.Alpha == model.Mask && !h.Solid() {
		return vec{}
	}
	light, opacity := h.BaseColor()
	if !m.Unlit {
		light, _ = h.Texel(&m.EmissiveMap, true)
		light = light.Mul(spatial.Wide(m.Emissive))
	}
	if m.Alpha == model.Blend {
		return light.Scale(min(max(opacity, 0), 1))
	}
	return light
}
