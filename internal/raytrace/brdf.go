package raytrace

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/microfacet"
	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/scene"
)

// The functions here are twins of those in layers.glsl and brdf.glsl, which explain them.

const plainHeadOn = 0.04

// lobes are what each layer of a surface gets of the light.
type lobes struct {
	diffuse, headOn, mirrored, through vec
	grazing                            float64

	sheen                       vec
	sheenRoughness, sheenAlbedo float64

	coatNormal                      vec
	coat, coatRoughness, coatAlbedo float64
}

func rough(factor float32, texel float64) float64 {
	return max(saturate(float64(factor)*texel), microfacet.LeastRoughness)
}

func (t *Tracer) weigh(s *surface, h *hit) {
	m := h.object.Mesh.Material
	color := func(m *scene.Map) vec { c, _ := t.texel(h, m, true); return c }
	plain := func(m *scene.Map) vec { c, _ := t.texel(h, m, false); return c }
	alpha := func(m *scene.Map) float64 { _, a := t.texel(h, m, false); return a }

	packed, strength, headOn := plain(&m.MetallicRoughnessMap), 1.0, grey(plainHeadOn)
	metallic, roughness := float64(m.Metallic)*packed.z, float64(m.Roughness)*packed.y
	if shading.HasLayers(m) {
		roughness, strength = 1-(1-roughness)*alpha(&m.GlossinessMap), float64(m.Specular)*alpha(&m.SpecularMap)
		headOn = wide(shading.HeadOn(m)).mul(color(&m.SpecularColorMap))
		headOn = vec{min(headOn.x, 1), min(headOn.y, 1), min(headOn.z, 1)}.scale(strength)
	}
	s.roughness = rough(1, roughness)
	nv := math.Abs(s.normal.dot(s.toEye))
	gloss, graze, _ := microfacet.Albedos().At(nv, s.roughness)
	missed := max(1-gloss-graze, 0) / gloss
	plastic, metal := headOn.add(headOn.mul(headOn).scale(missed)), s.color.add(s.color.mul(s.color).scale(missed))
	s.headOn, s.grazing = plastic.mix(metal, metallic), strength+(1-strength)*metallic
	s.diffuse = s.color.scale((1 - metallic) * max(1-plastic.brightest()*gloss-strength*graze, 0))

	left := 1.0
	if m.Clearcoat > 0 {
		s.coat, s.coatNormal = float64(m.Clearcoat)*plain(&m.ClearcoatMap).x, s.smoothed
		if m.ClearcoatNormalMap.Image != nil {
			s.coatNormal = t.bump(h, s.smoothed, &m.ClearcoatNormalMap, m.ClearcoatNormalScale)
		}
		s.coatRoughness = rough(m.ClearcoatRoughness, plain(&m.ClearcoatRoughnessMap).y)
		gloss, graze, _ := microfacet.Albedos().At(math.Abs(s.coatNormal.dot(s.toEye)), s.coatRoughness)
		s.coatAlbedo = s.coat * (plainHeadOn*gloss + graze)
		left -= s.coatAlbedo
		s.emissive = s.emissive.scale(left)
	}
	if wide(m.SheenColor) != (vec{}) {
		s.sheenRoughness = rough(m.SheenRoughness, alpha(&m.SheenRoughnessMap))
		_, _, s.sheenAlbedo = microfacet.Albedos().At(nv, s.sheenRoughness)
		s.sheen = wide(m.SheenColor).mul(color(&m.SheenColorMap)).scale(left / max(s.sheenAlbedo, 1))
		left = max(left-s.sheen.brightest()*s.sheenAlbedo, 0)
	}
	s.headOn, s.grazing, s.diffuse = s.headOn.scale(left), s.grazing*left, s.diffuse.scale(left)
	s.mirrored = s.headOn.scale(gloss).add(grey(s.grazing * graze))
	if m.Transmits() {
		s.through = s.diffuse.scale(float64(m.Transmission) * plain(&m.TransmissionMap).x)
		s.diffuse = s.diffuse.sub(s.through)
	}
}

// leastCosine keeps the eye off a surface's horizon.
const leastCosine = 1e-4

// reflected returns the share of a light that reaches the eye, with the cosine of its incidence.
func (s *surface) reflected(toLight vec) vec {
	halfway := toLight.add(s.toEye).unit()
	graze := microfacet.Graze(s.toEye.dot(halfway))
	cosines := func(n vec) (nl, nv, nh float64) {
		return max(n.dot(toLight), 0), math.Abs(n.dot(s.toEye)) + leastCosine, n.dot(halfway)
	}
	nl, nv, nh := cosines(s.normal)
	light := s.diffuse.scale(1 / math.Pi).
		add(s.headOn.mix(grey(s.grazing), graze).scale(microfacet.Gloss(nl, nv, nh, s.roughness)))
	if s.sheen != (vec{}) {
		light = light.add(s.sheen.scale(microfacet.Sheen(nl, nv, nh, s.sheenRoughness)))
	}
	light = light.scale(nl)
	if s.coat > 0 {
		nl, nv, nh = cosines(s.coatNormal)
		fresnel := plainHeadOn + (1-plainHeadOn)*graze
		light = light.add(grey(s.coat * fresnel * nl * microfacet.Gloss(nl, nv, nh, s.coatRoughness)))
	}
	return light
}
