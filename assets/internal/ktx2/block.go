package ktx2

import "image"

// A texel is red, green, blue and alpha.
type texel = [4]uint8

// A block is 4x4 texels, row by row.
type block [16]texel

// blocks returns how many blocks cover the texture across and down.
func (t *Texture) blocks() (columns, rows int) { return (t.Width + 3) / 4, (t.Height + 3) / 4 }

// store puts a block in a picture, less any part that is past the right or bottom edge.
func (b *block) store(picture *image.NRGBA, column, row int) {
	width, height := min(4, picture.Rect.Dx()-4*column), min(4, picture.Rect.Dy()-4*row)
	for y := range height {
		line := picture.Pix[(4*row+y)*picture.Stride+16*column:]
		for x := range width {
			*(*texel)(line[4*x:]) = b[4*y+x]
		}
	}
}

// replicate widens a value of some bits by repeating them, so that all zeros and all ones stay so.
func replicate(value, from, to int) int {
	wide := value << (to - from)
	for ; from < to; from *= 2 {
		wide |= wide >> from
	}
	return wide
}
