package pathtracer

import "math/bits"

// A sampler gives the numbers of one sample of one pixel, in pairs. Each pair is from the first two dimensions of
// Sobol's sequence, scrambled and put in an order of its own (Burley, 2020). So over a pixel's samples each pair is
// spread evenly, and no two pairs or pixels are related.
type sampler struct {
	index, seed uint32
	// independent has it give plain random numbers, which cost less. Past the first bounce, strata gain nothing.
	independent bool
	draws       uint32
}

// newSampler returns one for a pixel. Different streams are independent.
func newSampler(stream, pixel, index uint32) sampler {
	return sampler{index: index, seed: hash(pixel) + hash(hash(stream)+stream)}
}

// next returns a plain random number between 0 and 1, and leaves the pairs as they would have been. It is SplitMix64's
// mixing of all that tells one draw from another.
func (s *sampler) next() float64 {
	s.draws++
	x := uint64(s.seed)<<32 + uint64(s.index) + uint64(s.draws)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return (float64(int64((x^x>>31)>>12)) + 0.5) / (1 << 52)
}

func hash(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x ^ x>>16
}

// scramble flips each bit by a hash of the bits above it, which keeps every stratum whole. Multiplying carries
// only upwards, so it works on the reversed number.
func scramble(x, seed uint32) uint32 {
	x = bits.Reverse32(x) + seed
	x ^= x * 0x6c50b47c
	x ^= x * 0xb82f1e52
	x ^= x * 0xc7afe638
	x ^= x * 0x8d22f6e6
	return bits.Reverse32(x)
}

// pair returns two numbers between 0 and 1.
func (s *sampler) pair() (u, v float64) {
	if s.independent {
		return s.next(), s.next()
	}
	s.seed = hash(s.seed + 0x9e3779b9)
	index := scramble(s.index, s.seed)
	// The first dimension reverses the bits. The second multiplies them by Pascal's triangle, modulo 2.
	second := index
	for shift, mask := range [5]uint32{0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff} {
		second ^= second >> (1 << shift) & mask
	}
	unit := func(x, salt uint32) float64 {
		return (float64(scramble(bits.Reverse32(x), hash(s.seed^salt))) + 0.5) / (1 << 32)
	}
	return unit(index, 1), unit(second, 2)
}
