package pbr

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/linear"
)

// This file turns a panorama into light: a sun, if it has one, and the rest as matte and glossy surfaces see it.
//
// A panorama's columns go once round, with +X in the middle and +Z to the right of that. Its top row is up.

const (
	widestLight = 2048  // the most columns that lighting is worked out from
	longestSide = 16384 // of a texture that drivers take
)

// A Sky never changes, and any number of goroutines may use it.
type Sky struct {
	Shown *linear.Image // as it was given, but repaired
	Light *linear.Image // without the sun, and perhaps smaller
	Sun   SkySun
	Small *linear.Image // Light at 64 x 32
	// Diffuse is the mean of Light that a matte surface sees, by its normal.
	Diffuse Octahedron
	// Specular returns Light as glossy surfaces see it. The first call takes some tens of milliseconds.
	Specular func() *Prefiltered
}

// NewSky keeps the panorama, which must not change. If it has values that no light can have, it keeps a repaired copy.
func NewSky(panorama *linear.Image) (_ *Sky, err error) {
	defer jobs.Recover(&err)
	if panorama == nil || min(panorama.Width, panorama.Height) < 1 ||
		len(panorama.Pix) != panorama.Width*panorama.Height {
		return nil, errors.New("a panorama needs a pixel for each place in its width and height")
	}
	if max(panorama.Width, panorama.Height) > longestSide {
		return nil, fmt.Errorf("it is %dx%d, and a side may be at most %d", panorama.Width, panorama.Height,
			longestSide)
	}
	if !sound(panorama.Pix) {
		panorama = &linear.Image{Width: panorama.Width, Height: panorama.Height, Pix: slices.Clone(panorama.Pix)}
		for y := range panorama.Height {
			repair(panorama.Row(y))
		}
	}
	s := &Sky{Shown: panorama, Light: resize(panorama)}
	s.Sun = takeSun(s.Light)
	s.Small = shrink(s.Light)
	s.Diffuse = convolve(s.Small)
	s.Specular = sync.OnceValue(func() *Prefiltered { return prefilter(s.Light) })
	return s, nil
}

// Prefilter does the work of the first call to Specular, and returns a panic in it as an error.
func (s *Sky) Prefilter() (err error) {
	defer jobs.Recover(&err)
	s.Specular()
	return nil
}

// resize returns a copy. A large panorama is averaged down, and a tiny one filtered up, so that a pixel can stand for
// one direction.
func resize(from *linear.Image) *linear.Image {
	const narrowest = 64
	if from.Width < narrowest || from.Height < narrowest/2 {
		to := linear.New(max(from.Width, narrowest), max(from.Height, narrowest/2))
		eachPixel(to, func(p *mgl32.Vec3, direction mgl32.Vec3, _ float32) { *p = SamplePanorama(from, direction) })
		from = to
	}
	across, down := (from.Width+widestLight-1)/widestLight, (2*from.Height+widestLight-1)/widestLight
	return averageDown(from, from.Width/across, from.Height/down)
}

func averageDown(from *linear.Image, width, height int) *linear.Image {
	to := linear.New(width, height)
	counts := make([]float32, len(to.Pix))
	for y := range from.Height {
		first := y * to.Height / from.Height * to.Width
		for x, p := range from.Row(y) {
			i := first + x*to.Width/from.Width
			to.Pix[i], counts[i] = to.Pix[i].Add(p), counts[i]+1
		}
	}
	for i, count := range counts {
		to.Pix[i] = to.Pix[i].Mul(1 / count)
	}
	return to
}

// PanoramaDirection returns the one at a place in a panorama. Both shares are from 0 to 1.
func PanoramaDirection(across, down float64) mgl32.Vec3 {
	sinTurn, cosTurn := math.Sincos(2 * math.Pi * (across - 0.5))
	radius, height := math.Sincos(math.Pi * down)
	return mgl32.Vec3{float32(radius * cosTurn), float32(height), float32(radius * sinTurn)}
}

// PanoramaUV is the inverse of PanoramaDirection.
func PanoramaUV(direction mgl32.Vec3) (across, down float64) {
	x, y, z := float64(direction[0]), float64(direction[1]), float64(direction[2])
	return math.Atan2(z, x)/(2*math.Pi) + 0.5, math.Atan2(math.Sqrt(x*x+z*z), y) / math.Pi
}

// SamplePanorama filters a panorama in a direction.
func SamplePanorama(panorama *linear.Image, direction mgl32.Vec3) mgl32.Vec3 {
	across, down := PanoramaUV(direction)
	x, y := across*float64(panorama.Width)+float64(panorama.Width)-0.5, max(down*float64(panorama.Height)-0.5, 0)
	if !(x+y >= 0) {
		return mgl32.Vec3{}
	}
	left, top := int(x), min(int(y), panorama.Height-1)
	along := func(row []mgl32.Vec3) mgl32.Vec3 {
		return mix(row[left%len(row)], row[(left+1)%len(row)], float32(x-float64(left)))
	}
	return mix(along(panorama.Row(top)), along(panorama.Row(min(top+1, panorama.Height-1))), float32(y-float64(top)))
}

func mix(a, b mgl32.Vec3, share float32) mgl32.Vec3 {
	return mgl32.Vec3{a[0] + (b[0]-a[0])*share, a[1] + (b[1]-a[1])*share, a[2] + (b[2]-a[2])*share}
}

// Luminance is the brightness of a colour to the eye.
func Luminance(c mgl32.Vec3) float32 { return 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2] }

// eachPixel gives each pixel's direction and solid angle.
func eachPixel(panorama *linear.Image, do func(p *mgl32.Vec3, direction mgl32.Vec3, angle float32)) {
	width, height := float64(panorama.Width), float64(panorama.Height)
	level := make([]mgl32.Vec3, panorama.Width)
	for x := range level {
		level[x] = PanoramaDirection((float64(x)+0.5)/width, 0.5)
	}
	for y := range panorama.Height {
		up, row := PanoramaDirection(0.5, (float64(y)+0.5)/height), panorama.Row(y)
		angle := 2 * math.Pi / width * (math.Cos(math.Pi*float64(y)/height) - math.Cos(math.Pi*float64(y+1)/height))
		for x := range row {
			do(&row[x], mgl32.Vec3{level[x][0] * up[0], up[1], level[x][2] * up[0]}, float32(angle))
		}
	}
}
