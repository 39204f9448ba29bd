package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// lobeProbabilities are the chances of following each of a surface's lobes. They sum to 1, unless it is black.
type lobeProbabilities struct{ diffuse, specular, coat, transmission float64 }

func (s *surface) lobeProbabilities() lobeProbabilities {
	diffuse, specular := s.diffuse.MaxComponent()+s.sheen.MaxComponent()*s.sheenAlbedo, s.specularAlbedo.MaxComponent()
	transmission := s.transmittance.MaxComponent()
	scale := 1 / max(diffuse+specular+s.coatAlbedo+transmission, 1e-300)
	return lobeProbabilities{diffuse * scale, specular * scale, s.coatAlbedo * scale, transmission * scale}
}

// albedo returns the share of an even light that the surface sends on.
func (s *surface) albedo() vec {
	layers := s.sheen.Scale(s.sheenAlbedo).Add(grey(s.coatAlbedo))
	return s.diffuse.Add(s.specularAlbedo).Add(s.transmittance).Add(layers)
}

// faceEye turns normals that lean away from the eye, as smoothed and mapped ones can, until they just face it.
func (s *surface) faceEye() {
	const least = 0.01
	for _, n := range [2]*vec{&s.normal, &s.coatNormal} {
		if nv := n.Dot(s.toEye); nv < least && *n != (vec{}) {
			*n = n.Add(s.toEye.Scale(least - nv)).Unit()
		}
	}
}

// sampleMicrofacet picks the normal of a microfacet that the eye sees.
func sampleMicrofacet(normal, toEye vec, roughness, u, v float64) vec {
	nv, axes := normal.Dot(toEye), spatial.OrthonormalBasis(normal)
	if lean := toEye.Sub(normal.Scale(nv)); lean.Dot(lean) > 1e-12 {
		axes.X = lean.Unit()
		axes.Y = normal.Cross(axes.X)
	}
	x, y, z := pbr.SampleVNDF(saturate(nv), roughness, u, v)
	return axes.Transposed(xyz(x, y, z))
}

// sampleBRDF picks a direction towards which a surface reflects. u is below 1 - o.transmission. It chooses the lobe,
// and what is left of it is used again, so that the strata of u and v carry over.
func (s *surface) sampleBRDF(o *lobeProbabilities, u, v float64) vec {
	if u < o.diffuse {
		sin, cos := math.Sincos(2 * math.Pi * u / o.diffuse)
		axes := spatial.OrthonormalBasis(s.normal)
		return axes.Transposed(xyz(math.Sqrt(v)*cos, math.Sqrt(v)*sin, math.Sqrt(1-v)))
	}
	if u -= o.diffuse; u < o.coat {
		return mirror(s.toEye, sampleMicrofacet(s.coatNormal, s.toEye, s.coatRoughness, u/o.coat, v))
	}
	return mirror(s.toEye, sampleMicrofacet(s.normal, s.toEye, s.roughness, (u-o.coat)/max(o.specular, 1e-300), v))
}

// pdf is that with which sampleBRDF picks a direction, per steradian.
func (s *surface) pdf(o *lobeProbabilities, direction vec) float64 {
	halfway := direction.Add(s.toEye).Unit()
	mirrored := func(normal vec, roughness float64) float64 {
		if normal.Dot(halfway) <= 0 {
			return 0
		}
		return pbr.VNDFPDF(normal.Dot(s.toEye), normal.Dot(halfway), roughness)
	}
	pdf := o.diffuse*max(s.normal.Dot(direction), 0)/math.Pi + o.specular*mirrored(s.normal, s.roughness)
	if o.coat > 0 {
		pdf += o.coat * mirrored(s.coatNormal, s.coatRoughness)
	}
	return pdf
}

// leave returns a ray from a surface. A smoothed normal can send light under the triangle, where the mesh would
// swallow it. Such a ray is turned up by as much, and then turned is true.
func (s *surface) leave(o *rt.Instance, direction vec) (r rt.Ray, turned bool) {
	if under := s.plane.Dot(direction); under < 0 {
		direction, turned = direction.Sub(s.plane.Scale(2*under)), true
	}
	return newRay(s.position.Add(s.plane.Scale(s.rayOffset(o))), direction, 0, math.MaxFloat32), turned
}

// pass returns a ray that goes on from a surface of glass, to whichever side a way leads.
func (s *surface) pass(o *rt.Instance, direction vec) rt.Ray {
	return newRay(s.position.Add(s.plane.Scale(math.Copysign(s.rayOffset(o), s.plane.Dot(direction)))), direction, 0,
		math.MaxFloat32)
}
