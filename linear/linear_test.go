package linear_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

func ExampleImage() {
	picture := linear.New(4, 2)
	picture.Row(1)[3] = mgl32.Vec3{40, 30, 20}
	fmt.Println(picture.At(3, 1), picture.Pix[7])
	// Output: [40 30 20] [40 30 20]
}
