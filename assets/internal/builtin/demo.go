package builtin

import (
	"math"

	"github.com/shadowpass/shadowpass/assets/internal/spline"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// lap is the seconds after which the tour and the sun come round again.
const lap = 120

// demo is a colonnaded square at dusk. The sun comes low through the open arcade on the west side,
// and swings to and fro. Beyond that arcade is a hall with stained windows.
func (b *builder) demo() {
	b.scene.Exposure, b.scene.Metered, b.scene.Bloom = 1, true, 0.03
	b.scene.Environment = scene.Environment{
		Zenith:  pbr.HexColor(0x2f55a8),
		Horizon: pbr.HexColor(0x9c9fc8),
		Ground:  pbr.HexColor(0x6e5850),
		Ambient: 0.62,
		Glow:    0.55,
		Haze:    0.0012,
		Fog:     scene.Fog{Density: 0.009, Anisotropy: 0.5, Falloff: 7},
	}
	b.check(b.scene.AddLight(scene.Light{
		Name: "sun",
		Motion: func(t float64) geom.Affine {
			turn := 2 * math.Pi * t / lap
			return geom.LookAt(vec3{-1, 0.36 - 0.12*cos(turn), 0.14 + 0.55*sin(turn)}, vec3{})
		},
		Color:     pbr.HexColor(0xffc078),
		Intensity: 7.5,
		Size:      0.016,
	}))
	// Things are drawn in the order that they were added, so what hides others comes first.
	b.promenade()
	b.lampPosts()
	b.searchlights()
	b.trees()
	b.square()
	b.country()
	b.hall()
	b.tour()
}

func (b *builder) tour() {
	// It comes down to eye height beside the outermost lane, walks along that and out through the hall, and climbs
	// again.
	eyes := []vec3{
		{14.5, 4.2, 15}, {6, 1.75, 16.2}, {-4, 1.65, 16.6}, {-12.3, 1.75, 12.2}, {-23, 1.7, 12},
		{-37, 1.8, 15}, {hallX, 1.7, 15}, {hallX, 1.7, 7.5}, {hallX + 0.6, 1.7, 0}, {hallX, 1.8, -7.5}, {hallX, 2, -15},
		{-33, 9, -16}, {-11, 10, -12},

		{3, 4, -16}, {16, 3, -5},
	}
	targets := []vec3{
		{-3, 1.2, -1.5}, {-7, 1.6, 2}, {-2, 1.9, -2}, {4, 1.9, -2}, {-44, 2.5, 8},
		{hallX, 2.5, 8}, {hallX, 2.4, 0}, {hallX - 0.8, 2.4, -4}, {hallX - 1.5, 2.4, -10}, {hallX, 2.2, -20},
		{-36, 3, -22}, {-10, 2, 0}, {3, 0, 3},
		{-5, 1.5, 2}, {-4, 2.2, 0},
	}
	circuit := func(t float64) geom.Affine {
		eye, _ := spline.Loop(eyes, t/lap)
		target, _ := spline.Loop(targets, t/lap)
		return geom.LookAt(eye, target)
	}
	b.check(b.scene.AddCamera(scene.Camera{Name: "tour", FOV: 0.8, Near: 0.4, Far: 128, Motion: circuit}))
	b.check(b.scene.AddCamera(scene.Camera{
		Name: "above", Near: 1, Far: 128, Transform: geom.LookAt(vec3{-8, 42, 34}, vec3{0, 0, 2}),
	}))
	b.check(b.scene.AddCamera(scene.Camera{
		Name: "street", Near: 0.3, Far: 128, Transform: geom.LookAt(vec3{-4, 1.6, 16.5}, vec3{-6, 1.7, 0}),
	}))
	b.check(b.scene.AddCamera(scene.Camera{
		Name: "hall", FOV: 1, Near: 0.3, Far: 128, Transform: geom.LookAt(vec3{hallX + 2.6, 1.6, 9.3},
			vec3{hallX - 1.8, 2.7, 1}),
	}))
}
