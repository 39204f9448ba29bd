package raytrace

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/microfacet"
)

// odds are the chances of following each of a surface's lobes. They sum to 1, unless it is black.
type odds struct{ matte, gloss, coat, through float64 }

func (s *surface) odds() odds {
	o := odds{s.diffuse.brightest() + s.sheen.brightest()*s.sheenAlbedo, s.mirrored.brightest(), s.coatAlbedo,
		s.through.brightest()}
	scale := 1 / max(o.matte+o.gloss+o.coat+o.through, 1e-300)
	return odds{o.matte * scale, o.gloss * scale, o.coat * scale, o.through * scale}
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

// facet picks the normal of a microfacet that the eye sees.
func facet(normal, toEye vec, roughness, u, v float64) vec {
	nv, axes := normal.dot(toEye), around(normal)
	if lean := toEye.sub(normal.scale(nv)); lean.dot(lean) > 1e-12 {
		axes.x = lean.unit()
		axes.y = normal.cross(axes.x)
	}
	x, y, z := microfacet.VisibleFacet(saturate(nv), roughness, u, v)
	return axes.transposed(vec{x, y, z})
}

// scatter picks a way towards which a surface reflects. choice is between 0 and 1 - o.through.
func (s *surface) scatter(o odds, choice, u, v float64) vec {
	switch {
	case choice < o.matte:
		sin, cos := math.Sincos(2 * math.Pi * u)
		axes := around(s.normal)
		return axes.transposed(vec{math.Sqrt(v) * cos, math.Sqrt(v) * sin, math.Sqrt(1 - v)})
	case choice < o.matte+o.coat:
		return mirror(s.toEye, facet(s.coatNormal, s.toEye, s.coatRoughness, u, v))
	default:
		return mirror(s.toEye, facet(s.normal, s.toEye, s.roughness, u, v))
	}
}

// density is that with which scatter picks a way, per steradian.
func (s *surface) density(o odds, way vec) float64 {
	halfway := way.add(s.toEye).unit()
	mirrored := func(normal vec, roughness float64) float64 {
		if normal.dot(halfway) <= 0 {
			return 0
		}
		return microfacet.MirroredDensity(normal.dot(s.toEye), normal.dot(halfway), roughness)
	}
	density := o.matte*max(s.normal.dot(way), 0)/math.Pi + o.gloss*mirrored(s.normal, s.roughness)
	if o.coat > 0 {
		density += o.coat * mirrored(s.coatNormal, s.coatRoughness)
	}
	return density
}

// leave returns a ray from a surface. A smoothed normal can send light under the triangle, where the mesh would
// swallow it. Such a ray is turned up by as much, and then turned is true.
func (s *surface) leave(o *object, way vec) (r ray, turned bool) {
	if under := s.plane.dot(way); under < 0 {
		way, turned = way.sub(s.plane.scale(2*under)), true
	}
	return ray{s.position.add(s.plane.scale(s.lift(o))), way, 0, math.MaxFloat32}, turned
}

// pass returns a ray that goes on from a surface of glass, to whichever side a way leads.
func (s *surface) pass(o *object, way vec) ray {
	return ray{s.position.add(s.plane.scale(math.Copysign(s.lift(o), s.plane.dot(way)))), way, 0, math.MaxFloat32}
}
