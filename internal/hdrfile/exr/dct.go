package exr

import (
	"encoding/binary"
	"math"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

const blockSide, blockArea = 8, 64

// blocks counts those that cover a plane.
func (p *plane) blocks() int { return ceilDiv(p.width, blockSide) * ceilDiv(p.height, blockSide) }

// A dctDecoder undoes DWA's lossy scheme, which is much like JPEG. Samples are rounded to halves, and put through a
// curve that makes them perceptually linear. Red, green and blue become Y'CbCr. Each block of 8x8 then has an
// orthonormal DCT, whose coefficients are stored as halves.
type dctDecoder struct {
	zigzag   [blockArea]uint8                  // each coefficient's place in the block
	basis    [blockSide][blockSide / 2]float32 // the first half of each frequency's cosine
	toLinear [1 << 16]cpu.Float16
}

func newDCTDecoder() *dctDecoder {
	d := &dctDecoder{}
	order := d.zigzag[:0]
	for diagonal := range 2*blockSide - 1 {
		for i := max(diagonal-blockSide+1, 0); i <= min(diagonal, blockSide-1); i++ {
			x, y := i, diagonal-i
			if diagonal%2 == 1 {
				x, y = y, x
			}
			order = append(order, uint8(y*blockSide+x))
		}
	}
	for x := range blockSide / 2 {
		d.basis[0][x] = float32(math.Sqrt(1.0 / blockSide))
		for frequency := 1; frequency < blockSide; frequency++ {
			d.basis[frequency][x] = float32(math.Cos(float64((2*x+1)*frequency)*math.Pi/(2*blockSide)) / 2)
		}
	}
	// The curve is a gamma of 2.2 up to 1, and then a logarithm of the same slope. Infinity and NaN become zero.
	const gamma, sign = 2.2, 0x8000
	for h := cpu.Float16(0); h.Float32() <= cpu.MaxFloat16; h++ {
		v := float64(h.Float32())
		exponent := v - 1
		if v <= 1 {
			exponent = math.Log(v)
		}
		d.toLinear[h] = cpu.RoundFloat16(float32(math.Exp(gamma * exponent)))
		d.toLinear[h|sign] = d.toLinear[h] | sign
	}
	return d
}

// decode fills one plane, or red, green and blue, and returns the AC coefficients that are left. Those go block by
// block, with the planes interleaved. The DC coefficients go plane by plane.
func (d *dctDecoder) decode(planes []*plane, ac, dc []uint16) (rest []uint16, err error) {
	var samples [3][blockArea]float32
	first := planes[0]
	across, blocks := ceilDiv(first.width, blockSide), first.blocks()
	for i := range blocks {
		for k := range planes {
			if ac, err = d.readBlock(&samples[k], dc[k*blocks+i], ac); err != nil {
				return nil, err
			}
		}
		if len(planes) == 3 {
			rgbFromYCbCr(&samples)
		}
		for k, p := range planes {
			d.store(p, i%across*blockSide, i/across*blockSide, &samples[k], len(planes) == 3 || !p.perceptual)
		}
	}
	return ac, nil
}

// readBlock takes a block's coefficients and transforms them. An AC word whose high byte is 0xff stands for as many
// zeros as its low byte says; if that is 0, it ends the block.
func (d *dctDecoder) readBlock(block *[blockArea]float32, dc uint16, ac []uint16) (rest []uint16, err error) {
	const zeros = 0xff00
	*block = [blockArea]float32{cpu.Float16(dc).Float32()}
	rows := 1 // those after are all zero
	for i := 1; i < blockArea; ac = ac[1:] {
		switch {
		case len(ac) == 0:
			return nil, corrupt("it has too few coefficients")
		case ac[0] == zeros:
			i = blockArea
		case ac[0] > zeros:
			i += int(ac[0] - zeros)
		default:
			block[d.zigzag[i]] = cpu.Float16(ac[0]).Float32()
			rows = max(rows, int(d.zigzag[i])/blockSide+1)
			i++
		}
	}
	for y := range rows {
		d.inverseDCT(block[y*blockSide:], 1)
	}
	for x := range blockSide {
		d.inverseDCT(block[x:], blockSide)
	}
	return ac, nil
}

// inverseDCT transforms eight values in place. The cosines of even frequencies are symmetric about the middle and the
// odd ones antisymmetric, so each pair of sums gives two samples.
func (d *dctDecoder) inverseDCT(v []float32, step int) {
	c0, c1, c2, c3, c4, c5, c6, c7 := v[0], v[step], v[2*step], v[3*step], v[4*step], v[5*step], v[6*step], v[7*step]
	b := &d.basis
	for x := range blockSide / 2 {
		even := c0*b[0][x] + c4*b[4][x] + (c2*b[2][x] + c6*b[6][x])
		odd := c1*b[1][x] + c3*b[3][x] + (c5*b[5][x] + c7*b[7][x])
		v[x*step], v[(blockSide-1-x)*step] = even+odd, even-odd
	}
}

// rgbFromYCbCr uses Rec. 709's matrix, rounded as the format has it.
func rgbFromYCbCr(s *[3][blockArea]float32) {
	for i := range blockArea {
		y, cb, cr := s[0][i], s[1][i], s[2][i]
		s[0][i], s[1][i], s[2][i] = y+1.5747*cr, y-0.1873*cb-0.4682*cr, y+1.8556*cb
	}
}

// store writes as much of a block as lies in the plane.
func (d *dctDecoder) store(p *plane, left, top int, block *[blockArea]float32, curved bool) {
	for y := range min(blockSide, p.height-top) {
		row := p.row(top + y)[left*p.kind.size():]
		for x, v := range block[y*blockSide:][:min(blockSide, p.width-left)] {
			h := cpu.RoundFloat16(v)
			if curved {
				h = d.toLinear[h]
			}
			if p.kind == typeHalf {
				binary.LittleEndian.PutUint16(row[2*x:], uint16(h))
			} else {
				binary.LittleEndian.PutUint32(row[4*x:], math.Float32bits(h.Float32()))
			}
		}
	}
}
