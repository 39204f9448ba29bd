package lod

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

type vec = spatial.Vec32

func vecOf(v *mgl32.Vec3) vec { return spatial.XYZ(v.Elem()) }

func infinity() float32 { return math.Float32frombits(0x7f800000) }
