package images

import "image"

// shrink averages squares of pixels.
func shrink(from *image.NRGBA, factor int) *image.NRGBA {
	if factor == 1 {
		return from
	}
	width, height := from.Rect.Dx(), from.Rect.Dy()
	to := image.NewNRGBA(image.Rect(0, 0, (width+factor-1)/factor, (height+factor-1)/factor))
	sums := make([]uint64, to.Stride)
	for y := range to.Rect.Dy() {
		clear(sums)
		rows := min(factor, height-y*factor)
		for row := range rows {
			line := from.Pix[(y*factor+row)*from.Stride:][:4*width]
			for x := 0; len(line) > 0; x += 4 {
				sum, n := sums[x:][:4], min(4*factor, len(line))
				for i, v := range line[:n] {
					sum[i%4] += uint64(v)
				}
				line = line[n:]
			}
		}
		for i, sum := range sums {
			n := uint64(rows * min(factor, width-i/4*factor))
			to.Pix[y*to.Stride+i] = uint8((sum + n/2) / n)
		}
	}
	return to
}
