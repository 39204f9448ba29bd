package model

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

// Fog dims what lies behind it, and scatters the light of the suns and lamps once towards the camera. A lamp's light is
// dimmed on its way through. A sun's and the sky's are given as they arrive, and the sky's is not scattered.
type Fog struct {
	Density float32    // the extinction per metre, at Height; 0 is no fog
	Color   mgl32.Vec3 // the share of that light which is scattered and not absorbed; zero means white
	// Anisotropy is Henyey and Greenstein's g, between -1 and 1. Above 0 the fog is brightest towards a light.
	Anisotropy float32
	// The density falls by a factor of e for each Falloff metres above Height, and rises likewise below it. With no
	// Falloff it is even, and the sky cannot be seen.
	Height, Falloff float32
}

// Check says what is wrong with the fog, if anything is.
func (f *Fog) Check() error {
	if !spatial.Finite(f.Density, f.Height, f.Falloff, f.Color[0], f.Color[1], f.Color[2]) ||
		min(f.Density, f.Falloff, f.Color[0], f.Color[1], f.Color[2]) < 0 || !(f.Anisotropy > -1 && f.Anisotropy < 1) {
		return errors.New("the fog has a negative, NaN or infinite value, or an anisotropy beyond -1 to 1")
	}
	return nil
}

// A ToneMapper brings light into the range of a screen.
type ToneMapper uint8

// The tone mappers.
const (
	ToneDefault ToneMapper = iota // leaves colours below 0.6 as they are, and rolls brighter ones off to white
	ToneNeutral                   // Khronos PBR Neutral
	ToneAgX                       // close to Blender's AgX, with no look
	ToneNone                      // clips at white
)

// String returns "default", "neutral", "agx" or "none".
func (t ToneMapper) String() string {
	return [...]string{"default", "neutral", "agx", "none"}[min(t, ToneNone)]
}
