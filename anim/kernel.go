package anim

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
)

// These are the plain twins of the vector kernels. They agree to within rounding.

// factors are what a rotation kernel needs to know of the time.
//
// For near keys a and b, the first two are their weights, and the sum is so close
// to unit length that a quadratic normalises it.
//
// For far keys, slerp is parallel to (a+b) + g(b-a) with g = tan(sφ)/tan(φ), where
// 2φ is the angle between the quaternions and s runs from -1 to 1. The first four
// factors are g as a cubic in x = 1-cos(2φ), and the last turns |b-a|² into x.
type factors [5]float32

const unitKey = 1.0 / (keyMax * laneScale)

func rotationFactors(share float32, far bool) factors {
	if far {
		return farFactors(2*share - 1)
	}
	return factors{(1 - share) * unitKey, share * unitKey}
}

// farFactors is a minimax fit: within 0.003° for turns up to 90°, and 0.03° up to 180°.
func farFactors(s float32) factors {
	ss := s * s
	bend := s * (ss - 1)
	return factors{
		s,
		bend * (0.16820476 + 0.00731813*ss),
		bend * (0.02394736 - 0.00710476*ss),
		bend * (0.02062220 + 0.06551050*ss),
		unitKey * unitKey / 2,
	}
}

func sampleRotations(dst []row, a, b []int16, strips []strip, f *factors, far bool) {
	wa, wb := f[0]*laneScale, f[1]*laneScale
	for i := range strips {
		s := &strips[i]
		n, out := int(s.count), (*[4]row)(dst[s.row:])
		ax, ay, az, aw := a[:n], a[n:][:n], a[2*n:][:n], a[3*n:][:n]
		bx, by, bz, bw := b[:n], b[n:][:n], b[2*n:][:n], b[3*n:][:n]
		a, b = a[4*n:], b[4*n:]
		for k := range ax {
			var x, y, z, w, scale float32
			if far {
				x, y, z, w = diff(bx[k], ax[k]), diff(by[k], ay[k]), diff(bz[k], az[k]), diff(bw[k], aw[k])
				u := (x*x + y*y + z*z + w*w) * (0.5 / (keyMax * keyMax))
				g := f[0] + u*(f[1]+u*(f[2]+u*f[3]))
				x, y, z, w = sum(ax[k], bx[k])+g*x, sum(ay[k], by[k])+g*y, sum(az[k], bz[k])+g*z, sum(aw[k], bw[k])+g*w
				scale = 1 / float32(math.Sqrt(float64(x*x+y*y+z*z+w*w)))
			} else {
				x, y = float32(ax[k])*wa+float32(bx[k])*wb, float32(ay[k])*wa+float32(by[k])*wb
				z, w = float32(az[k])*wa+float32(bz[k])*wb, float32(aw[k])*wa+float32(bw[k])*wb
				square := x*x + y*y + z*z + w*w
				scale = 15.0/8 + square*(3.0/8*square-10.0/8)
			}
			lane := s.lane[k%lanes] % lanes
			out[0][lane], out[1][lane], out[2][lane], out[3][lane] = x*scale, y*scale, z*scale, w*scale
		}
	}
}

func sum(a, b int16) float32  { return float32(int32(a) + int32(b)) }
func diff(a, b int16) float32 { return float32(int32(a) - int32(b)) }

func sampleVectors(dst []row, a, b []int16, strips []strip, steps []row, share float32) {
	wa, wb := (1-share)*laneScale, share*laneScale
	for i := range strips {
		s := &strips[i]
		n, out, step := int(s.count), (*[3]row)(dst[s.row:]), (*[3]row)(steps[3*i:])
		ax, ay, az := a[:n], a[n:][:n], a[2*n:][:n]
		bx, by, bz := b[:n], b[n:][:n], b[2*n:][:n]
		a, b = a[3*n:], b[3*n:]
		for k := range ax {
			lane := s.lane[k%lanes] % lanes
			out[0][lane] += (float32(ax[k])*wa + float32(bx[k])*wb) * step[0][lane]
			out[1][lane] += (float32(ay[k])*wa + float32(by[k])*wb) * step[1][lane]
			out[2][lane] += (float32(az[k])*wa + float32(bz[k])*wb) * step[2][lane]
		}
	}
}

func blend(dst, a, b *block, shares *row, weight float32) {
	for lane := range lanes {
		wb := min(max(shares[lane]*weight, 0), 1)
		wa := 1 - wb
		for r := translationRow; r < blockRows; r++ {
			dst[r][lane] = a[r][lane]*wa + b[r][lane]*wb
		}
		if a[0][lane]*b[0][lane]+a[1][lane]*b[1][lane]+a[2][lane]*b[2][lane]+a[3][lane]*b[3][lane] < 0 {
			wb = -wb
		}
		var q [4]float32
		for i := range q {
			q[i] = a[i][lane]*wa + b[i][lane]*wb
		}
		// Only the unused lanes of the last block are shorter than the floor.
		scale := 1 / float32(math.Sqrt(float64(max(q[0]*q[0]+q[1]*q[1]+q[2]*q[2]+q[3]*q[3], 0.25))))
		for i := range q {
			dst[i][lane] = q[i] * scale
		}
	}
}

func localMatrices(dst []geom.Affine, blocks []block) {
	for joint := range dst {
		dst[joint] = blocks[joint/lanes].get(joint % lanes).Matrix()
	}
}

func multiply(dst, left, right []geom.Affine, products []product) {
	for _, p := range products {
		dst[p.index/matrixSize] = left[p.from/matrixSize].Mul(right[p.index/matrixSize])
	}
}
