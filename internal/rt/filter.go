package rt

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A Filter finds what is left of light that goes straight through glass and blended surfaces. It belongs to one
// goroutine.
type Filter struct {
	tracer Tracer
	kept   vec
	last   float64
}

// NewFilter returns one for those instances of a tree that have Filters set.
func NewFilter(tree *Tree) *Filter {
	f := &Filter{}
	f.tracer = Tracer{Tree: tree, Accept: func(h *Hit) bool {
		if h.Instance.Filters && h.T != f.last { // a ray along an edge hits both of its triangles
			f.kept, f.last = f.kept.Mul(h.transmittance()), h.T
		}
		return false
	}}
	return f
}

// Along returns the transmittance of a ray. It ignores whatever blocks light altogether.
func (f *Filter) Along(r Ray) spatial.Vec {
	f.kept, f.last = grey(1), -1
	f.tracer.Closest(r)
	return f.kept
}

// transmittance is the twin of tint.frag.glsl. Thick glass counts once, where the ray goes in.
func (h *Hit) transmittance() vec {
	m, through := h.Instance.Mesh.Material, vec{}
	color, alpha := h.BaseColor()
	switch {
	case m.Alpha == model.Mask && !h.Solid(), m.Transmits() && m.Thickness > 0 && !h.Front:
		return grey(1)
	case m.Alpha != model.Blend:
		alpha = 1
	}
	if m.Transmits() {
		share, _ := h.Texel(&m.TransmissionMap, false)
		packed, _ := h.Texel(&m.MetallicRoughnessMap, false)
		thickness, _ := h.Texel(&m.ThicknessMap, false)
		metres := float64(m.Thickness) * thickness.Y * math.Cbrt(math.Abs(h.Instance.ToWorld.Determinant()))
		depth := spatial.Wide(pbr.Absorption(m)).Scale(-metres)
		through = color.Mul(xyz(math.Exp(depth.X), math.Exp(depth.Y), math.Exp(depth.Z))).
			Scale(float64(m.Transmission) * share.X * (1 - float64(m.Metallic)*packed.Z))
	}
	return grey(1).Mix(through, min(max(alpha, 0), 1))
}
