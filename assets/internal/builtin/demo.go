package builtin

import (
	"math"

	"github.com/shadowpass/shadowpass/assets/internal/spline"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// lap is the seconds after which the tour and the sun come round again.
const lap = 90

// demo is a colonnaded square at dusk. The sun comes low through the open arcade on the west side,
// and swings to and fro.
func (b *builder) demo() {
	b.scene.Exposure = 1
	b.scene.Environment = scene.Environment{
		Zenith:  pbr.HexColor(0x2f55a8),
		Horizon: pbr.HexColor(0x9c9fc8),
		Ground:  pbr.HexColor(0x6e5850),
		Ambient: 0.62,
		Glow:    0.55,
		Haze:    0.0012,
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
	b.tour()
}

func (b *builder) tour() {
	// It comes down to eye height beside the outermost lane, walks along that, and climbs again.
	eyes := []vec3{
		{14.5, 4.2, 15}, {6, 1.75, 16.2}, {-4, 1.65, 16.6}, {-12.3, 1.75, 12.2}, {-16, 5.5, 2}, {-11, 10, -12},
		{3, 4, -16}, {16, 3, -5},
	}
	targets := []vec3{
		{-3, 1.2, -1.5}, {-7, 1.6, 2}, {-2, 1.9, -2}, {4, 1.9, -2}, {4, 1, -3}, {3, 0, 3}, {-5, 1.5, 2}, {-4, 2.2, 0},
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
}
