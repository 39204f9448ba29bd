//go:build (amd64 || arm64) && !purego

package anim

import "github.com/shadowpass/shadowpass/geom"

// Every kernel needs n to be at least 1.

//go:noescape
func copyTriplesVector(dst, base *block, rows *uint32, n int)

//go:noescape
func nearRotationsVector(dst, base *block, a, b *int16, strips *strip, n int, factors *factors)

//go:noescape
func farRotationsVector(dst, base *block, a, b *int16, strips *strip, n int, factors *factors)

//go:noescape
func vectorsVector(dst, base *block, a, b *int16, strips *strip, n int, steps *row, t float32)

//go:noescape
func blendVector(dst, a, b *block, weights *row, stride, n int, weight float32)

//go:noescape
func localMatricesVector(dst *pair, pose *block, n int)

//go:noescape
func multiplyVector(dst, left *geom.Affine, right *pair, products *product, n int)
