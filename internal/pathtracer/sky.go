package pathtracer

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// An environment is the sky. Its functions are twins of those in sky.glsl.
type environment struct {
	pbr.Gradient
	share, haze, reach float64

	panorama           *pbr.Sky // or nil
	shown              bool     // it is the background too
	cos, sin, strength float64
}

func newEnvironment(s *scene.Scene) environment {
	e := s.Environment
	k := environment{
		Gradient: pbr.NewGradient(e.Zenith, e.Horizon, e.Ground, s.Lights(), e.Glow),
		share:    float64(e.Ambient), haze: float64(e.Haze), reach: float64(e.AmbientReach),
		panorama: e.Panorama.Sky(), strength: float64(cmp.Or(e.Strength, 1)),
	}
	k.shown = k.panorama != nil && !e.PlainBackground
	k.sin, k.cos = math.Sincos(float64(e.Rotation))
	return k
}

func (k *environment) inPanorama(d vec) vec {
	return xyz(k.cos*d.X-k.sin*d.Z, d.Y, k.sin*d.X+k.cos*d.Z)
}
func (k *environment) inWorld(d vec) vec {
	return xyz(k.cos*d.X+k.sin*d.Z, d.Y, k.cos*d.Z-k.sin*d.X)
}

// background is what the camera sees in a direction.
func (k *environment) background(direction vec) vec {
	if !k.shown {
		return k.At(direction)
	}
	return spatial.Wide(pbr.SamplePanorama(k.panorama.Shown, spatial.Narrow(k.inPanorama(direction)))).Scale(k.strength)
}

// light is what falls on surfaces from a direction.
func (k *environment) light(direction vec) vec {
	if k.panorama == nil {
		return k.At(direction).Scale(k.share)
	}
	return spatial.Wide(pbr.SamplePanorama(k.panorama.Light,
		spatial.Narrow(k.inPanorama(direction)))).Scale(k.strength * k.share)
}

func (k *environment) irradiance(direction vec) vec {
	if k.panorama != nil {
		return spatial.Wide(k.panorama.Irradiance(spatial.Narrow(k.inPanorama(direction)))).Scale(k.strength)
	}
	above := k.Zenith.Mix(k.Horizon, 0.3-0.2*direction.Y)
	return k.Ground.Mix(above, 0.5+0.5*direction.Y).Add(k.Glow.Scale(0.08 * (1 + direction.Dot(k.ToSun))))
}

func (k *environment) prefiltered(normal, toEye vec, roughness float64) vec {
	mirrored, alpha := mirror(toEye, normal), roughness*roughness
	if k.panorama == nil {
		return k.At(mirrored).Mix(k.irradiance(mirrored), roughness)
	}
	middle := normal.Mix(mirrored, (1-alpha)*(math.Sqrt(1-alpha)+alpha))
	return spatial.Wide(k.panorama.Specular().Sample(spatial.Narrow(k.inPanorama(middle)), roughness)).Scale(k.strength)
}

// hazed returns what haze adds along a stretch of a ray, and the share of what is beyond that gets through.
func (k *environment) hazed(direction vec, metres float64) (added vec, clearness float64) {
	if k.haze == 0 {
		return vec{}, 1
	}
	clearness, added = math.Exp(-k.haze*metres), k.At(direction)
	if k.shown {
		added = k.irradiance(direction)
	}
	return added.Scale(1 - clearness), clearness
}

// ambient is the sky's light on a surface, where a share of the sky is open.
func (k *environment) ambient(s *surface, m *scene.Material, open float64) vec {
	mirrored := func(normal vec, roughness float64) vec {
		seen := math.Pow(math.Abs(normal.Dot(s.toEye))+open+1e-4, math.Exp2(-16*roughness*roughness-1)) - 1 + open
		return k.prefiltered(normal, s.toEye, roughness).Scale(saturate(seen))
	}
	average := k.irradiance(s.normal).Scale(open)
	gloss := average
	if pbr.IsGlossy(m) {
		gloss = mirrored(s.normal, s.roughness)
	}
	light := s.diffuse.Add(s.sheen.Scale(s.sheenAlbedo)).Mul(average).Add(s.specularAlbedo.Mul(gloss))
	if s.coat > 0 {
		light = light.Add(mirrored(s.coatNormal, s.coatRoughness).Scale(s.coatAlbedo))
	}
	return light.Scale(k.share * min(open, s.occlusion) / max(open, 1e-6))
}
