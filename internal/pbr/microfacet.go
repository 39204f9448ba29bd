package pbr

import (
	"math"
	"math/bits"
	"sync"

	"github.com/shadowpass/shadowpass/internal/jobs"
)

// This file has the lobes that rough surfaces reflect in, and a table of how much each reflects in all.
// brdf.glsl has twins of its functions.
//
// Directions are in a frame whose Z is the surface's normal. Roughness is glTF's, whose square is GGX's alpha.

// MinRoughness keeps the highlight of a point of light finite.
const MinRoughness = 0.06

// DGGX is the Trowbridge-Reitz distribution of microfacet normals (Walter and others, 2007).
func DGGX(cosine, roughness float64) float64 {
	a2 := roughness * roughness * roughness * roughness
	lobe := max(cosine*cosine*(a2-1)+1, a2)
	return a2 / (math.Pi * lobe * lobe)
}

// smithRoot is the root in Smith's masking function for one direction.
func smithRoot(cosine, roughness float64) float64 {
	a2 := roughness * roughness * roughness * roughness
	return math.Sqrt(a2 + (1-a2)*cosine*cosine)
}

// VSmithGGX is the height-correlated masking-shadowing term over 4 nl nv (Heitz, 2014).
func VSmithGGX(nl, nv, roughness float64) float64 {
	return 0.5 / (nl*smithRoot(nv, roughness) + nv*smithRoot(nl, roughness))
}

// SpecularBRDF is the Cook-Torrance microfacet BRDF less its Fresnel term. It takes the normal's cosines to the light,
// to the eye and to the half vector.
func SpecularBRDF(nl, nv, nh, roughness float64) float64 {
	return DGGX(nh, roughness) * VSmithGGX(nl, nv, roughness)
}

// SchlickWeight is how far the Fresnel term has risen from F0 towards F90 (Schlick, 1994).
func SchlickWeight(cosine float64) float64 {
	edge := 1 - min(max(cosine, 0), 1)
	return edge * edge * edge * edge * edge
}

// SheenBRDF is the BRDF of upright fibres: Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility.
func SheenBRDF(nl, nv, nh, roughness float64) float64 {
	power := 1 / (roughness * roughness)
	return (2 + power) * math.Pow(max(1-nh*nh, 0), power/2) / (8 * math.Pi * (nl + nv - nl*nv))
}

// SampleVNDF turns two numbers from 0 to 1 into the normal of a facet, in proportion to how much of it an eye
// sees. The eye is at (√(1 - nv²), 0, nv). Stretched by 1 / alpha, the surface is a hemisphere. Its visible normals are
// halfway between the eye and an even spread over a cap of the sphere (Dupuy and Benyoub, 2023).
func SampleVNDF(nv, roughness, u, v float64) (x, y, z float64) {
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

// VNDFPDF is the PDF of the directions into which the normals from SampleVNDF reflect the eye.
func VNDFPDF(nv, nh, roughness float64) float64 {
	return 0.5 * DGGX(nh, roughness) / (nv + smithRoot(nv, roughness))
}

// Hammersley returns point i of n that are spread evenly over the unit square.
func Hammersley(i, n int) (u, v float64) {
	return float64(bits.Reverse32(uint32(i)))/(1<<32) + 0.5/float64(n), (float64(i) + 0.5) / float64(n)
}

// A DFG is the directional albedo of the split-sum approximation (Karis, 2013). Under an even light, the specular lobe
// reflects F0 × Scale + F90 × Bias.
type DFG struct{ Scale, Bias, Sheen, _ float32 }

// DFGSize is the side of the table of albedos.
const DFGSize = 32

// A DFGLUT has a row for each roughness from 0 to 1. Its columns go by the root of the cosine to the eye, so that
// there are more towards a graze.
type DFGLUT [DFGSize][DFGSize]DFG

// DFGTable returns the table, which takes some milliseconds to make the first time.
func DFGTable() *DFGLUT { return table() }

var table = sync.OnceValue(func() *DFGLUT { //nolint:gochecknoglobals // it is a constant
	var t DFGLUT
	jobs.Each(len(t), func(row int) {
		for column := range t[row] {
			root := max(float64(column), 0.5) / (DFGSize - 1)
			t[row][column] = integrateDFG(root*root, max(float64(row)/(DFGSize-1), MinRoughness))
		}
	})
	return &t
})

func integrateDFG(nv, roughness float64) (a DFG) {
	const samples, sheenSamples = 256, 64
	sine := math.Sqrt(1 - nv*nv)
	for i := range samples {
		u, v := Hammersley(i, samples)
		x, _, nh := SampleVNDF(nv, roughness, u, v)
		vh := x*sine + nh*nv
		if nl := 2*vh*nh - nv; nl > 0 {
			share := SpecularBRDF(nl, nv, nh, roughness) * nl / VNDFPDF(nv, nh, roughness) / samples
			a.Scale, a.Bias = a.Scale+float32(share*(1-SchlickWeight(vh))), a.Bias+float32(share*SchlickWeight(vh))
		}
	}
	for i := range sheenSamples { // over half the hemisphere, and more densely near the horizon
		u, root := Hammersley(i, sheenSamples)
		nl := root * root
		vl := math.Sqrt(1-nl*nl)*math.Cos(math.Pi*u)*sine + nl*nv
		a.Sheen += float32(SheenBRDF(nl, nv, (nl+nv)/math.Sqrt(2+2*vl),
			roughness) * nl * 4 * math.Pi * root / sheenSamples)
	}
	return a
}

// At filters the table, as a GPU does.
func (t *DFGLUT) At(nv, roughness float64) (plain, grazing, sheen float64) {
	x, y := math.Sqrt(min(nv, 1))*(DFGSize-1), roughness*(DFGSize-1)
	column, row := min(max(int(x), 0), DFGSize-2), min(max(int(y), 0), DFGSize-2)
	for i := range 4 {
		a := &t[row+i/2][column+i%2]
		weight := (1 - math.Abs(x-float64(column+i%2))) * (1 - math.Abs(y-float64(row+i/2)))
		plain, grazing = plain+weight*float64(a.Scale), grazing+weight*float64(a.Bias)
		sheen += weight * float64(a.Sheen)
	}
	return plain, grazing, sheen
}
