//go:build !amd64 || purego

package anim

import "github.com/shadowpass/shadowpass/geom"

// simd.Available is false in this build, so nothing calls these.

func copyTriplesAVX2(*block, *block, *uint32, int) { panic("unreachable") }

func nearRotationsAVX2(*block, *block, *int16, *int16, *strip, int, *factors) { panic("unreachable") }

func farRotationsAVX2(*block, *block, *int16, *int16, *strip, int, *factors) { panic("unreachable") }

func vectorsAVX2(*block, *block, *int16, *int16, *strip, int, *row, float32) { panic("unreachable") }

func blendAVX2(*block, *block, *block, *row, int, int, float32) { panic("unreachable") }

func localMatricesAVX2(*geom.Affine, *block, int) { panic("unreachable") }

func multiplyAVX2(*geom.Affine, *geom.Affine, *geom.Affine, *product, int) { panic("unreachable") }
