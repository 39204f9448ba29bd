package images

import (
	"image"
	"image/color"
)

// shrink averages squares of texels.
func shrink(from *image.NRGBA, factor int) *image.NRGBA {
	if factor == 1 {
		return from
	}
	width, height := from.Rect.Dx(), from.Rect.Dy()
	to := image.NewNRGBA(image.Rect(0, 0, (width+factor-1)/factor, (height+factor-1)/factor))
	sums := make([]texelSum, to.Rect.Dx())
	for y := range to.Rect.Dy() {
		clear(sums)
		for row := y * factor; row < min((y+1)*factor, height); row++ {
			line := from.Pix[row*from.Stride:][:4*width]
			for x := range sums {
				sums[x].add(line[4*x*factor : min(4*(x+1)*factor, len(line))])
			}
		}
		for x := range sums {
			to.SetNRGBA(x, y, sums[x].mean())
		}
	}
	return to
}

type texelSum struct {
	count, alpha    uint64
	plain, weighted [3]uint64 // colours, and colours times alpha
}

func (s *texelSum) add(pix []uint8) {
	for ; len(pix) >= 4; pix = pix[4:] {
		alpha := uint64(pix[3])
		s.count++
		s.alpha += alpha
		for c, value := range pix[:3] {
			s.plain[c] += uint64(value)
			s.weighted[c] += uint64(value) * alpha
		}
	}
}

// mean weights colours by alpha, so that those hidden in clear texels do not bleed into a cut-out's edge. Where all
// are clear it is the plain mean, since an opaque material still shows that colour.
func (s *texelSum) mean() color.NRGBA {
	sum, weight := s.weighted, s.alpha
	if weight == 0 {
		sum, weight = s.plain, s.count
	}
	divide := func(a, b uint64) uint8 { return uint8((a + b/2) / b) }
	return color.NRGBA{divide(sum[0], weight), divide(sum[1], weight), divide(sum[2], weight), divide(s.alpha, s.count)}
}
