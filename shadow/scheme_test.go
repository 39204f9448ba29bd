package shadow_test

import (
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

func ExampleSplitScheme() {
	fixed := shadow.SplitScheme{Name: "fixed", Split: func(_, _ float32, _ *shadow.Seen) [shadow.Cascades]float32 {
		return [...]float32{2, 6, 18, 54}
	}}
	var s scene.Scene
	if _, err := s.AddLight(scene.Light{Intensity: 1}); err != nil {
		log.Fatal(err)
	}
	s.Advance(0)
	camera, _ := scene.Camera{}.Resolved()
	bounds := geom.Box{Min: mgl32.Vec3{-200, -2, -200}, Max: mgl32.Vec3{200, 9, 200}}
	var plan shadow.Plan
	err := plan.Update(&s, camera, bounds, shadow.Options{Width: 1280, Height: 720, AtlasSize: 2048, Splits: &fixed})
	fmt.Println(plan.Splits, len(plan.Views), "maps", err) // the outer one takes what lies past 54 m
	// Output: [2 6 18 54] 5 maps <nil>
}

func TestASchemeMayDoAsItLikesWithWhatIsSeen(t *testing.T) {
	rough := shadow.SplitScheme{Split: func(_, _ float32, seen *shadow.Seen) [shadow.Cascades]float32 {
		slices.Sort(seen.Depths)
		depths := [shadow.Cascades]float32(seen.Depths)
		seen.Depths, seen.Weights[0] = nil, 0
		return depths
	}}
	var s scene.Scene
	if _, err := s.AddLight(scene.Light{Kind: scene.Point, Intensity: 1, Range: 30}); err != nil {
		t.Fatal(err)
	}
	s.Advance(0)
	seen := shadow.Seen{Width: 2, Height: 2, Depths: []float32{9, 3, 5, 1}, Weights: []float32{1, 1, 1, 1}}
	bounds := geom.Box{Min: mgl32.Vec3{-20, -2, -20}, Max: mgl32.Vec3{20, 9, 20}}
	var plan shadow.Plan
	for range 2 {
		err := plan.Update(&s, scene.Camera{}, bounds, shadow.Options{Seen: &seen, Splits: &rough})
		if got := fmt.Sprint(plan.Splits, seen, err); got != "[1 3 5 9] {2 2 [9 3 5 1] [1 1 1 1]} <nil>" {
			t.Error("got", got)
		}
	}
}
