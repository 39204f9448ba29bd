package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// The functions here are twins of those in layers.glsl and brdf.glsl, which explain them.

const dielectricF0 = 0.04

// lobes are what each layer of a surface gets of the light.
type lobes struct {
	diffuse, f0, specularAlbedo, transmittance vec
	f90                                        float64

	sheen                       vec
	sheenRoughness, sheenAlbedo float64

	coatNormal                      vec
	coat, coatRoughness, coatAlbedo float64
}

func rough(factor float32, texel float64) float64 {
	return max(saturate(float64(factor)*texel), pbr.MinRoughness)
}

func (t *Tracer) setLobes(s *surface, h *hit) {
	m := h.Instance.Mesh.Material
	color := func(m *scene.Map) vec { c, _ := h.Texel(m, true); return c }
	plain := func(m *scene.Map) vec { c, _ := h.Texel(m, false); return c }
	alpha := func(m *scene.Map) float64 { _, a := h.Texel(m, false); return a }

	packed, strength, f0 := plain(&m.MetallicRoughnessMap), 1.0, grey(dielectricF0)
	metallic, roughness := float64(m.Metallic)*packed.Z, float64(m.Roughness)*packed.Y
	if pbr.HasLayers(m) {
		roughness, strength = 1-(1-roughness)*alpha(&m.GlossinessMap), float64(m.Specular)*alpha(&m.SpecularMap)
		f0 = spatial.Wide(pbr.DielectricF0(m)).Mul(color(&m.SpecularColorMap))
		f0 = xyz(min(f0.X, 1), min(f0.Y, 1), min(f0.Z, 1)).Scale(strength)
	}
	s.roughness = rough(1, roughness)
	nv := math.Abs(s.normal.Dot(s.toEye))
	gloss, schlick, _ := pbr.DFGTable().At(nv, s.roughness)
	missed := max(1-gloss-schlick, 0) / gloss
	plastic, metal := f0.Add(f0.Mul(f0).Scale(missed)), s.color.Add(s.color.Mul(s.color).Scale(missed))
	s.f0, s.f90 = plastic.Mix(metal, metallic), strength+(1-strength)*metallic
	s.diffuse = s.color.Scale((1 - metallic) * max(1-plastic.MaxComponent()*gloss-strength*schlick, 0))

	left := 1.0
	if m.Clearcoat > 0 {
		s.coat, s.coatNormal = float64(m.Clearcoat)*plain(&m.ClearcoatMap).X, s.smoothed
		if m.ClearcoatNormalMap.Image != nil {
			s.coatNormal = t.applyNormalMap(h, s.smoothed, &m.ClearcoatNormalMap, m.ClearcoatNormalScale)
		}
		s.coatRoughness = rough(m.ClearcoatRoughness, plain(&m.ClearcoatRoughnessMap).Y)
		gloss, schlick, _ := pbr.DFGTable().At(math.Abs(s.coatNormal.Dot(s.toEye)), s.coatRoughness)
		s.coatAlbedo = s.coat * (dielectricF0*gloss + schlick)
		left -= s.coatAlbedo
		s.emissive = s.emissive.Scale(left)
	}
	if spatial.Wide(m.SheenColor) != (vec{}) {
		s.sheenRoughness = rough(m.SheenRoughness, alpha(&m.SheenRoughnessMap))
		_, _, s.sheenAlbedo = pbr.DFGTable().At(nv, s.sheenRoughness)
		s.sheen = spatial.Wide(m.SheenColor).Mul(color(&m.SheenColorMap)).Scale(left / max(s.sheenAlbedo, 1))
		left = max(left-s.sheen.MaxComponent()*s.sheenAlbedo, 0)
	}
	s.f0, s.f90, s.diffuse = s.f0.Scale(left), s.f90*left, s.diffuse.Scale(left)
	s.specularAlbedo = s.f0.Scale(gloss).Add(grey(s.f90 * schlick))
	if m.Transmits() {
		s.transmittance = s.diffuse.Scale(float64(m.Transmission) * plain(&m.TransmissionMap).X)
		s.diffuse = s.diffuse.Sub(s.transmittance)
	}
}

// leastCosine keeps the eye off a surface's horizon.
const leastCosine = 1e-4

// brdfCosine returns the share of a light that reaches the eye, with the cosine of its incidence.
func (s *surface) brdfCosine(toLight vec) vec {
	halfway := toLight.Add(s.toEye).Unit()
	schlick := pbr.SchlickWeight(s.toEye.Dot(halfway))
	cosines := func(n vec) (nl, nv, nh float64) {
		return max(n.Dot(toLight), 0), math.Abs(n.Dot(s.toEye)) + leastCosine, n.Dot(halfway)
	}
	nl, nv, nh := cosines(s.normal)
	light := s.diffuse.Scale(1 / math.Pi).
		Add(s.f0.Mix(grey(s.f90), schlick).Scale(pbr.SpecularBRDF(nl, nv, nh, s.roughness)))
	if s.sheen != (vec{}) {
		light = light.Add(s.sheen.Scale(pbr.SheenBRDF(nl, nv, nh, s.sheenRoughness)))
	}
	light = light.Scale(nl)
	if s.coat > 0 {
		nl, nv, nh = cosines(s.coatNormal)
		fresnel := dielectricF0 + (1-dielectricF0)*schlick
		light = light.Add(grey(s.coat * fresnel * nl * pbr.SpecularBRDF(nl, nv, nh, s.coatRoughness)))
	}
	return light
}
