//go:build cgo

package viewer

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// icons returns the window's icon at the sizes that desktops use: a lit ball, and its shadow on a floor.
func icons() (all []image.Image) {
	const samples = 4 // each way
	for _, side := range []int{16, 32, 48, 128} {
		icon := image.NewRGBA(image.Rect(0, 0, side, side))
		for i := range side * side {
			var sum mgl32.Vec4
			for k := range samples * samples {
				at := mgl32.Vec2{float32(i%side*samples + k%samples), float32(i/side*samples + k/samples)}
				sum = sum.Add(iconAt(at.Add(mgl32.Vec2{0.5, 0.5}).Mul(2 / float32(side*samples)).Sub(mgl32.Vec2{1, 1})))
			}
			for channel, level := range sum {
				icon.Pix[4*i+channel] = uint8(level / (samples * samples))
			}
		}
		all = append(all, icon)
	}
	return all
}

// iconAt returns the colour, from 0 to 255, at a point from -1 to 1.
func iconAt(p mgl32.Vec2) mgl32.Vec4 {
	ball, shadow := p.Sub(mgl32.Vec2{-0.2, -0.14}).Mul(1/0.52), mgl32.Vec2{(p[0] - 0.18) / 0.68, (p[1] - 0.46) / 0.24}
	corner := mgl32.Vec2{max(mgl32.Abs(p[0])-0.65, 0), max(mgl32.Abs(p[1])-0.65, 0)}
	switch {
	case corner.Len() > 0.35:
		return mgl32.Vec4{}
	case ball.Len() < 1:
		normal := ball.Vec3(float32(math.Sqrt(float64(1 - ball.LenSqr()))))
		return mgl32.Vec3{255, 197, 102}.Mul(0.4 + 0.6*max(normal.Dot(mgl32.Vec3{-0.55, -0.55, 0.62}), 0)).Vec4(255)
	case shadow.Len() < 1:
		return mgl32.Vec4{18, 20, 30, 255}
	}
	return mgl32.Vec4{74, 92, 128, 255}
}
