package exr

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// An upsampler turns rows of RY, Y and BY into RGB. Chroma at half resolution has its samples at even coordinates, and
// is interpolated linearly between them. So an odd row waits for the one below it.
type upsampler struct {
	sampling image.Point
	space    *colorSpace
	next     func(y int, row []mgl32.Vec3) error

	above, waiting []mgl32.Vec3 // the last even row, and the odd row after it; either may be empty
	waitingY       int
}

func (u *upsampler) put(y int, row []mgl32.Vec3) error {
	if y%u.sampling.Y != 0 {
		u.waiting, u.waitingY = append(u.waiting[:0], row...), y
		return nil
	}
	if u.sampling.X == 2 {
		for x := 1; x < len(row); x += 2 {
			meanChroma(&row[x], row[x-1], row[min(x+1, len(row)-2)])
		}
	}
	if err := u.release(row); err != nil {
		return err
	}
	u.above = append(u.above[:0], row...)
	u.space.fromChroma(row)
	return u.next(y, row)
}

// flush passes on the last row, which has none below it.
func (u *upsampler) flush() error { return u.release(u.above) }

// release passes on the row that waits. One with no row above it is outside the display window, and is dropped.
func (u *upsampler) release(below []mgl32.Vec3) error {
	row := u.waiting
	u.waiting = u.waiting[:0]
	if len(row) == 0 || len(u.above) == 0 {
		return nil
	}
	for x := range row {
		meanChroma(&row[x], u.above[x], below[x])
	}
	u.space.fromChroma(row)
	return u.next(u.waitingY, row)
}

func meanChroma(p *mgl32.Vec3, a, b mgl32.Vec3) { p[0], p[2] = (a[0]+b[0])/2, (a[2]+b[2])/2 }
