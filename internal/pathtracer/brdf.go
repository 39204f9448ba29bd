package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/shading"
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
	m := h.object.Mesh.Material
	color := func(m *scene.Map) vec { c, _ := t.texel(h, m, true); return c }
	plain := func(m *scene.Map) vec { c, _ := t.texel(h, m, false); return c }
	alpha := func(m *scene.Map) float64 { _, a := t.texel(h, m, false); return a }

	packed, strength, f0 := plain(&m.MetallicRoughnessMap), 1.0, grey(dielectricF0)
	metallic, roughness := float64(m.Metallic)*packed.z, float64(m.Roughness)*packed.y
	if shading.HasLayers(m) {
		roughness, strength = 1-(1-roughness)*alpha(&m.GlossinessMap), float64(m.Specular)*alpha(&m.SpecularMap)
		f0 = wide(shading.DielectricF0(m)).mul(color(&m.SpecularColorMap))
		f0 = vec{min(f0.x, 1), min(f0.y, 1), min(f0.z, 1)}.scale(strength)
	}
	s.roughness = rough(1, roughness)
	nv := math.Abs(s.normal.dot(s.toEye))
	gloss, schlick, _ := pbr.DFGTable().At(nv, s.roughness)
	missed := max(1-gloss-schlick, 0) / gloss
	plastic, metal := f0.add(f0.mul(f0).scale(missed)), s.color.add(s.color.mul(s.color).scale(missed))
	s.f0, s.f90 = plastic.mix(metal, metallic), strength+(1-strength)*metallic
	s.diffuse = s.color.scale((1 - metallic) * max(1-plastic.brightest()*gloss-strength*schlick, 0))

	left := 1.0
	if m.Clearcoat > 0 {
		s.coat, s.coatNormal = float64(m.Clearcoat)*plain(&m.ClearcoatMap).x, s.smoothed
		if m.ClearcoatNormalMap.Image != nil {
			s.coatNormal = t.applyNormalMap(h, s.smoothed, &m.ClearcoatNormalMap, m.ClearcoatNormalScale)
		}
		s.coatRoughness = rough(m.ClearcoatRoughness, plain(&m.ClearcoatRoughnessMap).y)
		gloss, schlick, _ := pbr.DFGTable().At(math.Abs(s.coatNormal.dot(s.toEye)), s.coatRoughness)
		s.coatAlbedo = s.coat * (dielectricF0*gloss + schlick)
		left -= s.coatAlbedo
		s.emissive = s.emissive.scale(left)
	}
	if wide(m.SheenColor) != (vec{}) {
		s.sheenRoughness = rough(m.SheenRoughness, alpha(&m.SheenRoughnessMap))
		_, _, s.sheenAlbedo = pbr.DFGTable().At(nv, s.sheenRoughness)
		s.sheen = wide(m.SheenColor).mul(color(&m.SheenColorMap)).scale(left / max(s.sheenAlbedo, 1))
		left = max(left-s.sheen.brightest()*s.sheenAlbedo, 0)
	}
	s.f0, s.f90, s.diffuse = s.f0.scale(left), s.f90*left, s.diffuse.scale(left)
	s.specularAlbedo = s.f0.scale(gloss).add(grey(s.f90 * schlick))
	if m.Transmits() {
		s.transmittance = s.diffuse.scale(float64(m.Transmission) * plain(&m.TransmissionMap).x)
		s.diffuse = s.diffuse.sub(s.transmittance)
	}
}

// leastCosine keeps the eye off a surface's horizon.
const leastCosine = 1e-4

// brdfCosine returns the share of a light that reaches the eye, with the cosine of its incidence.
func (s *surface) brdfCosine(toLight vec) vec {
	halfway := toLight.add(s.toEye).unit()
	schlick := pbr.SchlickWeight(s.toEye.dot(halfway))
	cosines := func(n vec) (nl, nv, nh float64) {
		return max(n.dot(toLight), 0), math.Abs(n.dot(s.toEye)) + leastCosine, n.dot(halfway)
	}
	nl, nv, nh := cosines(s.normal)
	light := s.diffuse.scale(1 / math.Pi).
		add(s.f0.mix(grey(s.f90), schlick).scale(pbr.SpecularBRDF(nl, nv, nh, s.roughness)))
	if s.sheen != (vec{}) {
		light = light.add(s.sheen.scale(pbr.SheenBRDF(nl, nv, nh, s.sheenRoughness)))
	}
	light = light.scale(nl)
	if s.coat > 0 {
		nl, nv, nh = cosines(s.coatNormal)
		fresnel := dielectricF0 + (1-dielectricF0)*schlick
		light = light.add(grey(s.coat * fresnel * nl * pbr.SpecularBRDF(nl, nv, nh, s.coatRoughness)))
	}
	return light
}
