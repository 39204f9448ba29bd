package exr

import "math/bits"

// inverseWavelet undoes PIZ's Haar transform in place, on a grid whose values are step words apart.
//
// At each level, from the coarsest, the grid is cut into square cells. A cell's top left value is its mean, and those
// halfway along its sides and at its middle are differences. They become the means of its four quarters. What is left
// over at the right or the bottom is transformed in one direction only, if it is at least half a cell wide.
func inverseWavelet(words []uint16, width, height, step int, modular bool) {
	for cell := 1 << bits.Len(uint(min(width, height))) / 2; cell >= 2; cell /= 2 {
		right, down := cell/2*step, cell/2*step*width
		wholeWidth, wholeHeight := width&^(cell-1), height&^(cell-1)
		for y := 0; y < wholeHeight; y += cell {
			i := y * width * step
			for end := i + wholeWidth*step; i < end; i += 2 * right {
				topLeft, bottomLeft := inverseHaar(words[i], words[i+down], modular)
				topRight, bottomRight := inverseHaar(words[i+right], words[i+right+down], modular)
				words[i], words[i+right] = inverseHaar(topLeft, topRight, modular)
				words[i+down], words[i+right+down] = inverseHaar(bottomLeft, bottomRight, modular)
			}
			if width&(cell/2) != 0 {
				words[i], words[i+down] = inverseHaar(words[i], words[i+down], modular)
			}
		}
		if height&(cell/2) != 0 {
			for x := 0; x < wholeWidth; x += cell {
				i := (wholeHeight*width + x) * step
				words[i], words[i+right] = inverseHaar(words[i], words[i+right], modular)
			}
		}
	}
}

// inverseHaar returns two values from their mean, rounded down, and their difference. Values of up to 14 bits use
// signed arithmetic. Larger ones would overflow that, so they are modular, with the first offset by half the range.
func inverseHaar(mean, difference uint16, modular bool) (a, b uint16) {
	if modular {
		b = mean - difference>>1
		return b + difference - 1<<15, b
	}
	b = mean - uint16(int16(difference)>>1)
	return b + difference, b
}
