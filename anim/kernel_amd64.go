//go:build !purego

package anim

import "github.com/shadowpass/shadowpass/geom"

// Every kernel needs n to be at least 1.

//go:noescape
func copyTriplesAVX2(dst, base *block, rows *uint32, n int)

//go:noescape
func nearRotationsAVX2(dst, base *block, a, b *int16, strips *strip, n int, factors *factors)

//go:noescape
func farRotationsAVX2(dst, base *block, a, b *int16, strips *strip, n int, factors *factors)

//go:noescape
func vectorsAVX2(dst, base *block, a, b *int16, strips *strip, n int, steps *row, t float32)

//go:noescape
func blendAVX2(dst, a, b *block, weights *row, stride, n int, weight float32)

//go:noescape
func localMatricesAVX2(dst *geom.Affine, pose *block, n int)

//go:noescape
func multiplyAVX2(dst, left, right *geom.Affine, products *product, n int)
