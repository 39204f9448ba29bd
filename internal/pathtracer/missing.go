package pathtracer

import "image"

// findMissing visits the pixels of each shadow, and of each lit surface, that the mask lacks altogether.
//
// The other figures excuse any pixel near an edge. In a fence or its shadow every pixel is near one, so the
// whole of it could be left out with a clean score. So this compares amounts, in small blocks. Where
// the truth has some dark, the mask must have at least a trace of dark in or beside that block, and likewise for light.
func findMissing(truth []Verdict, mask *image.Gray, visit func(pixel int)) {
	const (
		block, margin = 8, 2 // pixels
		least         = 3    // pixels of the truth; fewer may be a speck that falls either way
		trace         = 8    // times less than the truth
	)
	width := mask.Rect.Dx()
	each := func(r image.Rectangle, do func(pixel int)) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				do(y*width + x)
			}
		}
	}
	for y := 0; y < mask.Rect.Dy(); y += block {
		for x := 0; x < width; x += block {
			own := image.Rect(x, y, x+block, y+block).Intersect(mask.Rect)
			around, light := own.Inset(-margin).Intersect(mask.Rect), 0
			each(around, func(i int) { light += int(mask.Pix[i]) })
			for lit, ours := range [2]int{255*around.Dx()*around.Dy() - light, light} {
				// A soft shadow is not missing from the mask for being pale.
				matches := func(i int) bool { return truth[i].Reached && int(truth[i].Soft) == 255*lit }
				theirs := 0
				each(own, func(i int) {
					if matches(i) {
						theirs++
					}
				})
				if theirs < least || trace*ours >= 255*theirs {
					continue
				}
				each(own, func(i int) {
					if matches(i) {
						visit(i)
					}
				})
			}
		}
	}
}
