//go:build (!amd64 && !arm64) || purego

package anim

import "github.com/shadowpass/shadowpass/geom"

// simd.Available is false in this build, so nothing calls these.

func copyTriplesVector(*block, *block, *uint32, int) { panic("unreachable") }

func nearRotationsVector(*block, *block, *int16, *int16, *strip, int, *factors) { panic("unreachable") }

func farRotationsVector(*block, *block, *int16, *int16, *strip, int, *factors) { panic("unreachable") }

func vectorsVector(*block, *block, *int16, *int16, *strip, int, *row, float32) { panic("unreachable") }

func blendVector(*block, *block, *block, *row, int, int, float32) { panic("unreachable") }

func localMatricesVector(*pair, *block, int) { panic("unreachable") }

func multiplyVector(*geom.Affine, *geom.Affine, *pair, *product, int) { panic("unreachable") }
