// Command ltcfit fits the table of linearly transformed cosines, and writes it to the file that it is given.
package main

import (
	"encoding/binary"
	"log"
	"math"
	"os"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

type vec = spatial.Vec

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the file to write")
	}
	var table [pbr.DFGSize][pbr.DFGSize][4]float32
	jobs.Each(pbr.DFGSize, func(column int) {
		shape := [3]float64{0, 0, 0} // each fit starts from that of the next rougher lobe
		for row := pbr.DFGSize - 1; row >= 0; row-- {
			root := max(float64(column), 0.5) / (pbr.DFGSize - 1)
			l := newLobe(root*root, max(float64(row)/(pbr.DFGSize-1), pbr.MinRoughness))
			shape = minimize(shape, l.misfit)
			m := l.matrix(shape)
			m = m.Inverse()
			table[row][column] = [4]float32{
				float32(m.X.X / m.Y.Y), float32(m.X.Z / m.Y.Y), float32(m.Z.X / m.Y.Y), float32(m.Z.Z / m.Y.Y),
			}
		}
	})
	data, err := binary.Append(nil, binary.LittleEndian, &table)
	if err == nil {
		err = os.WriteFile(os.Args[1], data, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

const samples = 384

// A lobe is the specular BRDF times the cosine, for one eye, scaled to sum to 1.
type lobe struct {
	toEye, mean       vec
	roughness, albedo float64
	directions        [samples]vec
}

func newLobe(nv, roughness float64) *lobe {
	l := &lobe{toEye: vec{X: math.Sqrt(1 - nv*nv), Z: nv}, roughness: roughness, albedo: 1}
	albedo := 0.0
	for i := range l.directions {
		u, v := pbr.Hammersley(i, samples)
		x, y, z := pbr.SampleVNDF(nv, roughness, u, v)
		halfway := vec{X: x, Y: y, Z: z}
		l.directions[i] = halfway.Scale(2 * halfway.Dot(l.toEye)).Sub(l.toEye)
		if value, pdf := l.at(l.directions[i]); value > 0 {
			albedo, l.mean = albedo+value/pdf/samples, l.mean.Add(l.directions[i].Scale(value/pdf))
		}
	}
	l.albedo, l.mean = albedo, vec{X: l.mean.X, Z: l.mean.Z}.Unit()
	return l
}

func (l *lobe) at(toLight vec) (value, pdf float64) {
	nh := toLight.Add(l.toEye).Unit().Z
	if nh <= 0 {
		return 0, 0
	}
	nl := max(toLight.Z, 0)
	return pbr.SpecularBRDF(nl, l.toEye.Z, nh, l.roughness) * nl / l.albedo, pbr.VNDFPDF(l.toEye.Z, nh, l.roughness)
}

// matrix takes a cosine to a lobe round the mean direction. A shape is the logarithms of its two widths, and its skew.
func (l *lobe) matrix(shape [3]float64) spatial.Transform {
	alpha := l.roughness * l.roughness
	x, y, skew := alpha*math.Exp(shape[0]), alpha*math.Exp(shape[1]), alpha*shape[2]
	sin, cos := l.mean.X, l.mean.Z
	return spatial.Transform{X: vec{X: cos * x, Z: cos*skew + sin}, Y: vec{Y: y},
		Z: vec{X: -sin * x, Z: cos - sin*skew}}
}

// misfit integrates the cube of the difference, with samples of both lobes, as the paper does.
func (l *lobe) misfit(shape [3]float64) (sum float64) {
	m := l.matrix(shape)
	inverse := m.Inverse()
	determinant := math.Abs(inverse.Determinant())
	for i, own := range &l.directions {
		u, v := pbr.Hammersley(i, samples)
		sin, cos := math.Sincos(2 * math.Pi * u)
		for _, d := range [2]vec{own, m.Vector(vec{X: math.Sqrt(v) * cos, Y: math.Sqrt(v) * sin,
			Z: math.Sqrt(1 - v)}).Unit()} {
			back := inverse.Vector(d)
			fitted := max(back.Z, 0) / math.Pi * determinant / (back.Dot(back) * back.Dot(back))
			if value, pdf := l.at(d); pdf+fitted > 0 {
				off := math.Abs(value - fitted)
				sum += off * off * off / (pdf + fitted)
			}
		}
	}
	return sum
}

// minimize is a compass search: it steps along each axis while that helps, and then halves the step.
func minimize(at [3]float64, cost func([3]float64) float64) [3]float64 {
	least := cost(at)
	for step := 0.1; step > 0.002; {
		before := least
		for way := range 6 {
			next := at
			next[way/2] += step * float64(1-way%2*2)
			if c := cost(next); c < least {
				at, least = next, c
			}
		}
		if least > before*(1-1e-4) {
			step /= 2
		}
	}
	return at
}
