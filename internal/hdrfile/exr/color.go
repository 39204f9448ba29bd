package exr

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A chromaticity is a colour's CIE x and y.
type chromaticity [2]float32

// xyz returns a colour of that chromaticity, whose components add up to 1.
func (c chromaticity) xyz() mgl64.Vec3 {
	x, y := float64(c[0]), float64(c[1])
	return mgl64.Vec3{x, y, 1 - x - y}
}

// white returns the colour of that chromaticity whose luminance is 1.
func (c chromaticity) white() mgl64.Vec3 { return c.xyz().Mul(1 / float64(c[1])) }

type chromaticities struct{ Red, Green, Blue, White chromaticity }

// standardSpace returns the chromaticities that go with a Color Interop Forum ID. A file that names no other space
// is in Rec. 709.
func standardSpace(interopID string) chromaticities {
	type xy = chromaticity
	d65, acesWhite := xy{0.3127, 0.329}, xy{0.32168, 0.33767}
	switch interopID {
	case "lin_ap0_scene":
		return chromaticities{xy{0.7347, 0.2653}, xy{0, 1}, xy{0.0001, -0.077}, acesWhite}
	case "lin_ap1_scene":
		return chromaticities{xy{0.713, 0.293}, xy{0.165, 0.83}, xy{0.128, 0.044}, acesWhite}
	case "lin_rec2020_scene":
		return chromaticities{xy{0.708, 0.292}, xy{0.17, 0.797}, xy{0.131, 0.046}, d65}
	case "lin_p3d65_scene":
		return chromaticities{xy{0.68, 0.32}, xy{0.265, 0.69}, xy{0.15, 0.06}, d65}
	}
	return chromaticities{xy{0.64, 0.33}, xy{0.3, 0.6}, xy{0.15, 0.06}, d65}
}

// xyzFromRGB scales the primaries so that they add up to white.
func (c chromaticities) xyzFromRGB() mgl64.Mat3 {
	primaries := mgl64.Mat3FromCols(c.Red.xyz(), c.Green.xyz(), c.Blue.xyz())
	return primaries.Mul3(mgl64.Diag3(primaries.Inv().Mul3x1(c.White.white())))
}

// bradford is the chromatic adaptation that takes one white to another, by scaling sharpened cone responses.
func bradford(from, to chromaticity) mgl64.Mat3 {
	cones := mgl64.Mat3FromRows(mgl64.Vec3{0.8951, 0.2664, -0.1614}, mgl64.Vec3{-0.7502, 1.7135, 0.0367},
		mgl64.Vec3{0.0389, -0.0685, 1.0296})
	a, b := cones.Mul3x1(from.white()), cones.Mul3x1(to.white())
	return cones.Inv().Mul3(mgl64.Diag3(mgl64.Vec3{b[0] / a[0], b[1] / a[1], b[2] / a[2]})).Mul3(cones)
}

// colorAttributes are zero where the header lacks them.
type colorAttributes struct {
	chromaticities chromaticities
	adoptedNeutral chromaticity
	interopID      string
}

// A colorSpace takes a file's colours to Rec. 709 primaries with a D65 white.
type colorSpace struct {
	toRec709  mgl32.Mat3
	isRec709  bool
	luminance mgl32.Vec3 // of the file's primaries
}

func newColorSpace(a colorAttributes) (colorSpace, error) {
	from, to := cmp.Or(a.chromaticities, standardSpace(a.interopID)), standardSpace("")
	neutral := from.White
	if from.Red == (chromaticity{1, 0}) && from.Green == (chromaticity{0, 1}) && from.Blue == (chromaticity{}) {
		// The pixels are CIE XYZ. The white that goes with those primaries only sets their scale.
		neutral = to.White
	}
	toXYZ := from.xyzFromRGB()
	matrix := to.xyzFromRGB().Inv().Mul3(bradford(cmp.Or(a.adoptedNeutral, neutral), to.White)).Mul3(toXYZ)
	if determinant := math.Abs(matrix.Det()); !(determinant > 1e-6 && determinant < 1e6) {
		return colorSpace{}, errors.New("its chromaticities do not describe a colour space")
	}
	// Programs round Rec. 709's numbers in different ways, which is no reason to change any pixel.
	const tolerance = 1e-3
	s := colorSpace{isRec709: true}
	for i, identity := range mgl64.Ident3() {
		s.toRec709[i] = float32(matrix[i])
		s.isRec709 = s.isRec709 && math.Abs(matrix[i]-identity) < tolerance
	}
	for k, weight := range toXYZ.Row(1) {
		s.luminance[k] = float32(weight)
	}
	return s, nil
}

func finite(p mgl32.Vec3) bool { return p[0]*0+p[1]*0+p[2]*0 == 0 }

// convert leaves a pixel alone if the result would not be finite. The matrix has terms of both signs, so it would
// turn a sun that overflowed to infinity into NaN.
func (s *colorSpace) convert(row []mgl32.Vec3) {
	if s.isRec709 {
		return
	}
	for x, p := range row {
		if converted := s.toRec709.Mul3x1(p); finite(converted) {
			row[x] = converted
		}
	}
}

// fromChroma turns (R-Y)/Y, Y and (B-Y)/Y into RGB. Where that is not finite, the pixel is grey.
func (s *colorSpace) fromChroma(row []mgl32.Vec3) {
	for x, p := range row {
		green := -(p[0]*s.luminance[0] + p[2]*s.luminance[2]) / s.luminance[1] // (G-Y)/Y
		row[x] = mgl32.Vec3{1 + p[0], 1 + green, 1 + p[2]}.Mul(p[1])
		if !finite(row[x]) {
			row[x] = mgl32.Vec3{p[1], p[1], p[1]}
		}
	}
}
