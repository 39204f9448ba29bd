// Package microfacet has the lobes that rough surfaces reflect in, and a table of how much each reflects in all.
// brdf.glsl has twins of its functions.
//
// Directions are in a frame whose Z is the surface's normal. Roughness is glTF's, whose square is GGX's alpha.
package microfacet

import (
	"math"
	"math/bits"
	"sync"

	"github.com/shadowpass/shadowpass/internal/parallel"
)

// LeastRoughness keeps the highlight of a point of light finite.
const LeastRoughness = 0.06

// Facing is GGX: the density of facets whose normals have a cosine to the surface's.
func Facing(cosine, roughness float64) float64 {
	a2 := roughness * roughness * roughness * roughness
	lobe := max(cosine*cosine*(a2-1)+1, a2)
	return a2 / (math.Pi * lobe * lobe)
}

// shading is the root in Smith's term for one direction.
func shading(cosine, roughness float64) float64 {
	a2 := roughness * roughness * roughness * roughness
	return math.Sqrt(a2 + (1-a2)*cosine*cosine)
}

// Gloss is the BRDF of facets that mirror everything, given the normal's cosines to the light, to the eye and
// to halfway between. Smith's height-correlated term leaves those that are neither shaded nor hidden.
func Gloss(nl, nv, nh, roughness float64) float64 {
	return 0.5 * Facing(nh, roughness) / (nl*shading(nv, roughness) + nv*shading(nl, roughness))
}

// Graze is Schlick's term: how far reflectance has risen from its value head on towards that at a graze.
func Graze(cosine float64) float64 {
	edge := 1 - min(max(cosine, 0), 1)
	return edge * edge * edge * edge * edge
}

// Sheen is the BRDF of upright fibres: Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility.
func Sheen(nl, nv, nh, roughness float64) float64 {
	power := 1 / (roughness * roughness)
	return (2 + power) * math.Pow(max(1-nh*nh, 0), power/2) / (8 * math.Pi * (nl + nv - nl*nv))
}

// VisibleFacet turns two numbers from 0 to 1 into the normal of a facet, in proportion to how much of it an eye
// sees. The eye is at (√(1 - nv²), 0, nv). Stretched by 1 / alpha, the surface is a hemisphere. Its visible normals are
// halfway between the eye and an even spread over a cap of the sphere (Dupuy and Benyoub, 2023).
func VisibleFacet(nv, roughness, u, v float64) (x, y, z float64) {
	alpha := roughness * roughness
	eyeX := alpha * math.Sqrt(max(1-nv*nv, 0))
	length := math.Sqrt(eyeX*eyeX + nv*nv)
	eyeX, eyeZ := eyeX/length, nv/length
	height := (1-v)*(1+eyeZ) - eyeZ
	sin, cos := math.Sincos(2 * math.Pi * u)
	radius := math.Sqrt(max(1-height*height, 0))
	x, y, z = alpha*(radius*cos+eyeX), alpha*radius*sin, height+eyeZ
	length = math.Sqrt(x*x + y*y + z*z)
	return x / length, y / length, z / length
}

// MirroredDensity is that of the directions into which the facets from VisibleFacet mirror the eye.
func MirroredDensity(nv, nh, roughness float64) float64 {
	return 0.5 * Facing(nh, roughness) / (nv + shading(nv, roughness))
}

// Hammersley returns point i of n that are spread evenly over the unit square.
func Hammersley(i, n int) (u, v float64) {
	return float64(bits.Reverse32(uint32(i)))/(1<<32) + 0.5/float64(n), (float64(i) + 0.5) / float64(n)
}

// An Albedo is how much of an even light a surface reflects towards the eye. Gloss reflects Plain times its
// reflectance head on, and Grazing times that at a graze.
type Albedo struct{ Plain, Grazing, Sheen, _ float32 }

// TableSize is the side of the table of albedos.
const TableSize = 32

// A Table has a row for each roughness from 0 to 1. Its columns go by the root of the cosine to the eye, so that
// there are more towards a graze.
type Table [TableSize][TableSize]Albedo

// Albedos returns the table, which takes some milliseconds to make the first time.
func Albedos() *Table { return table() }

var table = sync.OnceValue(func() *Table { //nolint:gochecknoglobals // it is a constant
	var t Table
	parallel.Each(len(t), func(row int) {
		for column := range t[row] {
			root := max(float64(column), 0.5) / (TableSize - 1)
			t[row][column] = integrate(root*root, max(float64(row)/(TableSize-1), LeastRoughness))
		}
	})
	return &t
})

func integrate(nv, roughness float64) (a Albedo) {
	const samples, sheenSamples = 256, 64
	sine := math.Sqrt(1 - nv*nv)
	for i := range samples {
		u, v := Hammersley(i, samples)
		x, _, nh := VisibleFacet(nv, roughness, u, v)
		vh := x*sine + nh*nv
		if nl := 2*vh*nh - nv; nl > 0 {
			share := Gloss(nl, nv, nh, roughness) * nl / MirroredDensity(nv, nh, roughness) / samples
			a.Plain, a.Grazing = a.Plain+float32(share*(1-Graze(vh))), a.Grazing+float32(share*Graze(vh))
		}
	}
	for i := range sheenSamples { // over half the hemisphere, and more densely near the horizon
		u, root := Hammersley(i, sheenSamples)
		nl := root * root
		vl := math.Sqrt(1-nl*nl)*math.Cos(math.Pi*u)*sine + nl*nv
		a.Sheen += float32(Sheen(nl, nv, (nl+nv)/math.Sqrt(2+2*vl), roughness) * nl * 4 * math.Pi * root / sheenSamples)
	}
	return a
}

// At filters the table, as a GPU does.
func (t *Table) At(nv, roughness float64) (plain, grazing, sheen float64) {
	x, y := math.Sqrt(min(nv, 1))*(TableSize-1), roughness*(TableSize-1)
	column, row := min(max(int(x), 0), TableSize-2), min(max(int(y), 0), TableSize-2)
	for i := range 4 {
		a := &t[row+i/2][column+i%2]
		weight := (1 - math.Abs(x-float64(column+i%2))) * (1 - math.Abs(y-float64(row+i/2)))
		plain, grazing = plain+weight*float64(a.Plain), grazing+weight*float64(a.Grazing)
		sheen += weight * float64(a.Sheen)
	}
	return plain, grazing, sheen
}
