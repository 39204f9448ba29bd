package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
)

// lobeProbabilities are the chances of following each of a surface's lobes. They sum to 1, unless it is black.
type lobeProbabilities struct{ diffuse, specular, coat, transmission float64 }

func (s *surface) lobeProbabilities() lobeProbabilities {
	o := lobeProbabilities{s.diffuse.brightest() + s.sheen.brightest()*s.sheenAlbedo, s.specularAlbedo.brightest(),
		s.coatAlbedo,
		s.transmittance.brightest()}
	scale := 1 / max(o.diffuse+o.specular+o.coat+o.transmission, 1e-300)
	return lobeProbabilities{o.diffuse * scale, o.specular * scale, o.coat * scale, o.transmission * scale}
}

// faceEye turns normals that lean away from the eye, as smoothed and mapped ones can, until they just face it.
func (s *surface) faceEye() {
	const least = 0.01
	for _, n := range [2]*vec{&s.normal, &s.coatNormal} {
		if nv := n.dot(s.toEye); nv < least && *n != (vec{}) {
			*n = n.add(s.toEye.scale(least - nv)).unit()
		}
	}
}

// sampleMicrofacet picks the normal of a microfacet that the eye sees.
func sampleMicrofacet(normal, toEye vec, roughness, u, v float64) vec {
	nv, axes := normal.dot(toEye), orthonormalBasis(normal)
	if lean := toEye.sub(normal.scale(nv)); lean.dot(lean) > 1e-12 {
		axes.x = lean.unit()
		axes.y = normal.cross(axes.x)
	}
	x, y, z := pbr.SampleVNDF(saturate(nv), roughness, u, v)
	return axes.transposed(vec{x, y, z})
}

// sampleBRDF picks a way towards which a surface reflects. choice is between 0 and 1 - o.through.
func (s *surface) sampleBRDF(o lobeProbabilities, choice, u, v float64) vec {
	switch {
	case choice < o.diffuse:
		sin, cos := math.Sincos(2 * math.Pi * u)
		axes := orthonormalBasis(s.normal)
		return axes.transposed(vec{math.Sqrt(v) * cos, math.Sqrt(v) * sin, math.Sqrt(1 - v)})
	case choice < o.diffuse+o.coat:
		return mirror(s.toEye, sampleMicrofacet(s.coatNormal, s.toEye, s.coatRoughness, u, v))
	default:
		return mirror(s.toEye, sampleMicrofacet(s.normal, s.toEye, s.roughness, u, v))
	}
}

// pdf is that with which scatter picks a way, per steradian.
func (s *surface) pdf(o lobeProbabilities, direction vec) float64 {
	halfway := direction.add(s.toEye).unit()
	mirrored := func(normal vec, roughness float64) float64 {
		if normal.dot(halfway) <= 0 {
			return 0
		}
		return pbr.VNDFPDF(normal.dot(s.toEye), normal.dot(halfway), roughness)
	}
	pdf := o.diffuse*max(s.normal.dot(direction), 0)/math.Pi + o.specular*mirrored(s.normal, s.roughness)
	if o.coat > 0 {
		pdf += o.coat * mirrored(s.coatNormal, s.coatRoughness)
	}
	return pdf
}

// leave returns a ray from a surface. A smoothed normal can send light under the triangle, where the mesh would
// swallow it. Such a ray is turned up by as much, and then turned is true.
func (s *surface) leave(o *object, direction vec) (r ray, turned bool) {
	if under := s.plane.dot(direction); under < 0 {
		direction, turned = direction.sub(s.plane.scale(2*under)), true
	}
	return ray{s.position.add(s.plane.scale(s.rayOffset(o))), direction, 0, math.MaxFloat32}, turned
}

// pass returns a ray that goes on from a surface of glass, to whichever side a way leads.
func (s *surface) pass(o *object, direction vec) ray {
	return ray{s.position.add(s.plane.scale(math.Copysign(s.rayOffset(o), s.plane.dot(direction)))), direction, 0,
		math.MaxFloat32}
}
