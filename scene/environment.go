package scene

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/linear"
)

// An Environment is the sky, and the ambient light that comes from it. Its colours are
// linear, and 1 is white in the picture whatever the scene's exposure.
type Environment struct {
	Zenith, Horizon, Ground mgl32.Vec3
	Ambient                 float32 // the share of the sky's colours that lights surfaces
	Glow                    float32 // the strength of the halo round the first sun
	Haze                    float32 // per metre; far surfaces fade into the sky

	Fog Fog

	// Panorama, if set, is the sky in place of the three colours and the halo. Any sun in it lights nothing
	// until [Scene.SkySun] is added as a light.
	Panorama *Panorama
	Rotation float32 // of the panorama about Y, in radians
	Strength float32 // multiplies the panorama; 0 means 1
	// PlainBackground keeps the three colours behind the scene, so that the panorama only lights it.
	PlainBackground bool

	// AmbientReach is how far off, in metres, a thing blocks the sky's light when ambient shadows are on. At 0 it
	// grows with a point's depth: it is 0.3 of the height of the view there.
	AmbientReach float32
}

// Daylight returns a clear sky.
func Daylight() Environment {
	return Environment{
		Zenith:  mgl32.Vec3{0.22, 0.36, 0.62},
		Horizon: mgl32.Vec3{0.58, 0.65, 0.74},
		Ground:  mgl32.Vec3{0.3, 0.28, 0.26},
		Ambient: 1,
	}
}

// Outdoors returns [Daylight] as a backdrop, and a panorama of clouds, hills and a ground that lights the scene half as
// brightly. That suits a sun of 3 lux. It takes about 20 ms to paint.
func Outdoors() Environment {
	e := Daylight()
	e.Panorama, _ = NewPanorama(pbr.Outdoors()) // it is valid
	e.PlainBackground, e.Ambient = true, 0.5
	return e
}

// A Panorama is a picture of the whole sky, ready to light with. It never changes, and scenes may share it.
type Panorama struct{ sky *pbr.Sky }

// NewPanorama takes an equirectangular picture, which it keeps and which must not change. The top row is straight up,
// and the middle column is towards +X, with +Z to its right.
//
// An infinite value counts as 65504, the largest half float, or as the brightest in its row if that is more. A negative
// value counts as zero, and a NaN as the darker of its neighbours in the row. The picture itself is left as it is.
func NewPanorama(picture *linear.Image) (*Panorama, error) {
	s, err := pbr.NewSky(picture)
	if err != nil {
		return nil, err
	}
	return &Panorama{s}, nil
}

// Sky returns what the renderers light with, or nil. It is for our own packages, like [Scene.World].
func (p *Panorama) Sky() *pbr.Sky {
	if p == nil {
		return nil
	}
	return p.sky
}

// SkySun returns the sun that the environment's panorama shows, if it has one. Its light is left out of the
// ambient light, so that it can cast shadows: add it to the scene. It suits the Rotation, Strength and
// Exposure as they are now.
func (s *Scene) SkySun() (Light, bool) {
	e := &s.Environment
	from := e.Panorama.Sky()
	if from == nil || from.Sun == (pbr.SkySun{}) {
		return Light{}, false
	}
	lux := max(from.Sun.Light[0], from.Sun.Light[1], from.Sun.Light[2])
	return Light{
		Name:      "sky's sun",
		Transform: geom.Rotate(e.Rotation, mgl32.Vec3{0, 1, 0}).Mul(geom.LookAt(from.Sun.Direction, mgl32.Vec3{})),
		Color:     from.Sun.Light.Mul(1 / lux),
		Intensity: lux * cmp.Or(e.Strength, 1) / cmp.Or(s.Exposure, 1),
		Size:      from.Sun.Size,
	}, true
}
