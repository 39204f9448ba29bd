package anim_test

import (
	"fmt"
	"log"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

func Example() {
	arm, err := anim.NewSkeleton([]anim.Joint{
		{Name: "shoulder", Parent: anim.NoParent},
		{Name: "hand", Parent: 0, Rest: anim.At(1, 0, 0)},
	})
	if err != nil {
		log.Fatal(err)
	}
	raise, err := anim.NewClip(arm, anim.ClipSpec{Tracks: []anim.Track{{
		Joint: 0, Channel: anim.Rotation,
		Times:  []float32{0, 3},
		Values: []float32{0, 0, 0, 1, 0, 0, 0.7071, 0.7071}, // a quarter turn about Z
	}}})
	if err != nil {
		log.Fatal(err)
	}

	var pose anim.Pose
	model := make([]geom.Affine, arm.Len())
	raise.Sample(&pose, raise.Loop(4))
	pose.Matrices(model, nil)
	hand, _ := arm.Find("hand")
	fmt.Printf("%.2f\n", model[hand].Position())
	// Output: [0.87 0.50 0.00]
}
