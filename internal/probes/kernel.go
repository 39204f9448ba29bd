package probes

import "github.com/shadowpass/shadowpass/internal/cpu"

// An irradiance is a sum of lobes in red, green and blue.
type irradiance [3]lobe

// A term is some light from one direction.
type term struct {
	light rgb
	lobe  uint32 // a row of directions.lobes
}

// add adds each term times its cosine lobe. This is the plain twin of addVector.
func (sums *irradiance) add(terms []term, d *directions, portable bool) {
	if len(terms) > 0 && cpu.HasSIMD() && !portable {
		addVector(sums, &terms[0], len(terms), &d.lobes[0])
		return
	}
	for _, t := range terms {
		for i, cosine := range &d.lobes[t.lobe] {
			sums[0][i] += t.light.X * cosine
			sums[1][i] += t.light.Y * cosine
			sums[2][i] += t.light.Z * cosine
		}
	}
}
