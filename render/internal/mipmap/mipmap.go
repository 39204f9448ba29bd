// Package mipmap makes the levels of the textures that a driver's plain average would get wrong.
package mipmap

import (
	"image"
	"math"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/pbr"
)

// halve returns the next level of a picture. texel gives each of its texels from the rectangle that it covers, which
// is three wide where a side is odd.
func halve(from *image.NRGBA, texel func(dst []uint8, covered image.Rectangle)) *image.NRGBA {
	size := from.Rect.Size()
	to := image.NewNRGBA(image.Rect(0, 0, max(size.X/2, 1), max(size.Y/2, 1)))
	width, height := to.Rect.Dx(), to.Rect.Dy()
	jobs.Each(height, func(y int) {
		for x := range width {
			texel(at(to, x, y), image.Rect(x*size.X/width, y*size.Y/height, (x+1)*size.X/width, (y+1)*size.Y/height))
		}
	})
	return to
}

// at counts from the picture's own corner.
func at(p *image.NRGBA, x, y int) []uint8 { return p.Pix[y*p.Stride+4*x:][:4] }

func chain(picture *image.NRGBA, next func(*image.NRGBA) *image.NRGBA) []*image.NRGBA {
	top := image.NewNRGBA(image.Rectangle{Max: picture.Rect.Size()})
	for y := range top.Rect.Dy() {
		copy(top.Pix[y*top.Stride:][:top.Stride], picture.Pix[y*picture.Stride:])
	}
	levels := []*image.NRGBA{top}
	for last := top; last.Rect.Dx() > 1 || last.Rect.Dy() > 1; levels = append(levels, last) {
		last = next(last)
	}
	return levels
}

func level(share float64) uint8 { return uint8(255*min(max(share, 0), 1) + 0.5) }

// Coverage returns all the levels of an sRGB picture whose alpha says where the surface is. Each colour counts by its
// alpha, so that what is hidden does not bleed in. A clear texel then takes its colour from the level above it, since
// filtering mixes that with its neighbours' (push-pull, Gortler and others, 1996).
func Coverage(picture *image.NRGBA) []*image.NRGBA {
	var decoded [256]float64
	for i := range decoded {
		decoded[i] = pbr.DecodeSRGB(float64(i) / 255)
	}
	levels := chain(picture, func(from *image.NRGBA) *image.NRGBA {
		return halve(from, func(dst []uint8, covered image.Rectangle) {
			var sum [4]float64
			for y := covered.Min.Y; y < covered.Max.Y; y++ {
				for x := covered.Min.X; x < covered.Max.X; x++ {
					p := at(from, x, y)
					alpha := float64(p[3])
					sum = [4]float64{
						sum[0] + alpha*decoded[p[0]], sum[1] + alpha*decoded[p[1]], sum[2] + alpha*decoded[p[2]],
						sum[3] + alpha,
					}
				}
			}
			if sum[3] > 0 {
				for k := range 3 {
					dst[k] = level(pbr.EncodeSRGB(sum[k] / sum[3]))
				}
				dst[3] = max(level(sum[3]/255/float64(covered.Dx()*covered.Dy())), 1) // so that its colour still counts
			}
		})
	})
	for i := len(levels) - 2; i >= 0; i-- {
		fine, coarse := levels[i], levels[i+1]
		for y := range fine.Rect.Dy() {
			for x := range fine.Rect.Dx() {
				if p := at(fine, x, y); p[3] == 0 {
					copy(p[:3], at(coarse, min(x/2, coarse.Rect.Dx()-1), min(y/2, coarse.Rect.Dy()-1)))
				}
			}
		}
	}
	return levels
}

// Normals returns all the levels of a normal map. Alpha holds the spread of the normals that a texel stands for, as
// the GGX alpha of a surface with such microfacets. A shader adds its square to that of the material's own, so that
// bumps which are too small to see become roughness (Toksvig, 2005).
func Normals(picture *image.NRGBA) []*image.NRGBA {
	first := true
	levels := chain(picture, func(from *image.NRGBA) *image.NRGBA {
		defer func() { first = false }()
		return halve(from, func(dst []uint8, covered image.Rectangle) {
			var sum [3]float64
			var inherited float64
			for y := covered.Min.Y; y < covered.Max.Y; y++ {
				for x := covered.Min.X; x < covered.Max.X; x++ {
					p := at(from, x, y)
					nx, ny, nz := float64(p[0])-127.5, float64(p[1])-127.5, float64(p[2])-127.5
					scale := 1 / math.Sqrt(nx*nx+ny*ny+nz*nz)
					sum = [3]float64{sum[0] + nx*scale, sum[1] + ny*scale, sum[2] + nz*scale}
					if !first {
						inherited += float64(p[3]) * float64(p[3]) / (255 * 255)
					}
				}
			}
			// Slopes of variance σ² in each direction shorten the mean by about σ², and GGX's alpha² is about 2σ².
			count, length := float64(covered.Dx()*covered.Dy()),
				max(math.Sqrt(sum[0]*sum[0]+sum[1]*sum[1]+sum[2]*sum[2]), 1e-9)
			for k := range sum {
				dst[k] = level(0.5 + 0.5*sum[k]/length)
			}
			dst[3] = level(math.Sqrt(inherited/count + 2*max(count-length, 0)/length))
		})
	})
	for i := 3; i < len(levels[0].Pix); i += 4 {
		levels[0].Pix[i] = 0
	}
	return levels
}
