package pathtracer

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// An environment is the sky. Its functions are twins of those in sky.glsl.
type environment struct {
	zenith, horizon, ground, toSun, glow vec
	share, haze, reach                   float64

	panorama           *pbr.Sky // or nil
	shown              bool     // it is the background too
	cos, sin, strength float64
}

func newEnvironment(s *scene.Scene) environment {
	e := s.Environment
	toSun, glow := shading.Halo(s)
	k := environment{
		zenith: wide(e.Zenith), horizon: wide(e.Horizon), ground: wide(e.Ground), toSun: wide(toSun), glow: wide(glow),
		share: float64(e.Ambient), haze: float64(e.Haze), reach: float64(e.AmbientReach),
		panorama: e.Panorama.Sky(world.Only{}), strength: float64(cmp.Or(e.Strength, 1)),
	}
	k.shown = k.panorama != nil && !e.PlainBackground
	k.sin, k.cos = math.Sincos(float64(e.Rotation))
	return k
}

func (k *environment) inPanorama(d vec) vec {
	return vec{k.cos*d.x - k.sin*d.z, d.y, k.sin*d.x + k.cos*d.z}
}
func (k *environment) inWorld(d vec) vec {
	return vec{k.cos*d.x + k.sin*d.z, d.y, k.cos*d.z - k.sin*d.x}
}

func (k *environment) plain(direction vec) vec {
	down, under := 1-max(direction.y, 0), saturate(-direction.y/0.3)
	low := down * down
	return k.zenith.mix(k.horizon, low*low).mix(k.ground, under*under*(3-2*under)).
		add(k.glow.scale(low * 0.2 / (1.2 - direction.dot(k.toSun))))
}

// background is what the camera sees in a direction.
func (k *environment) background(direction vec) vec {
	if !k.shown {
		return k.plain(direction)
	}
	return wide(pbr.SamplePanorama(k.panorama.Shown, narrow(k.inPanorama(direction)))).scale(k.strength)
}

// light is what falls on surfaces from a direction.
func (k *environment) light(direction vec) vec {
	if k.panorama == nil {
		return k.plain(direction).scale(k.share)
	}
	return wide(pbr.SamplePanorama(k.panorama.Light, narrow(k.inPanorama(direction)))).scale(k.strength * k.share)
}

func (k *environment) irradiance(direction vec) vec {
	if k.panorama != nil {
		return wide(k.panorama.Irradiance(narrow(k.inPanorama(direction)))).scale(k.strength)
	}
	above := k.zenith.mix(k.horizon, 0.3-0.2*direction.y)
	return k.ground.mix(above, 0.5+0.5*direction.y).add(k.glow.scale(0.08 * (1 + direction.dot(k.toSun))))
}

func (k *environment) prefiltered(normal, toEye vec, roughness float64) vec {
	mirrored, alpha := mirror(toEye, normal), roughness*roughness
	if k.panorama == nil {
		return k.plain(mirrored).mix(k.irradiance(mirrored), roughness)
	}
	middle := normal.mix(mirrored, (1-alpha)*(math.Sqrt(1-alpha)+alpha))
	return wide(k.panorama.Specular().Sample(narrow(k.inPanorama(middle)), roughness)).scale(k.strength)
}

// hazed returns what haze adds along a stretch of a ray, and the share of what is beyond that gets through.
func (k *environment) hazed(direction vec, metres float64) (added vec, clearness float64) {
	if k.haze == 0 {
		return vec{}, 1
	}
	if clearness, added = math.Exp(-k.haze*metres), k.plain(direction); k.shown {
		added = k.irradiance(direction)
	}
	return added.scale(1 - clearness), clearness
}

// ambient is the sky's light on a surface, where a share of the sky is open.
func (k *environment) ambient(s *surface, m *scene.Material, open float64) vec {
	mirrored := func(normal vec, roughness float64) vec {
		seen := math.Pow(math.Abs(normal.dot(s.toEye))+open+1e-4, math.Exp2(-16*roughness*roughness-1)) - 1 + open
		return k.prefiltered(normal, s.toEye, roughness).scale(saturate(seen))
	}
	average := k.irradiance(s.normal).scale(open)
	gloss := average
	if shading.IsGlossy(m) {
		gloss = mirrored(s.normal, s.roughness)
	}
	light := s.diffuse.add(s.sheen.scale(s.sheenAlbedo)).mul(average).add(s.specularAlbedo.mul(gloss))
	if s.coat > 0 {
		light = light.add(mirrored(s.coatNormal, s.coatRoughness).scale(s.coatAlbedo))
	}
	return light.scale(k.share * s.occlusion)
}
