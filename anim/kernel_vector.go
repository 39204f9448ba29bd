//go:build (amd64 || arm64) && !purego

package anim

import "github.com/shadowpass/shadowpass/geom"

// Every kernel needs n to be at least 1.

//go:noescape
func nearRotationsVector(
	dst *block, patterns *pattern, a, b *byte, strips *strip, n int, ranges *[4][lanes]quatRange, factors *factors,
)

//go:noescape
func farRotationsVector(
	dst *block, patterns *pattern, a, b *byte, strips *strip, n int, ranges *[4][lanes]quatRange, factors *factors,
)

//go:noescape
func vectorsVector(
	dst *block, patterns *pattern, a, b *byte, strips *strip, n int, ranges *[3]vectorRange, t float32,
)

//go:noescape
func blendVector(dst, a, b *block, weights *row, stride, n int, weight float32)

//go:noescape
func localMatricesVector(dst *pair, pose *block, n int)

//go:noescape
func multiplyVector(dst, left *geom.Affine, right *pair, products *product, n int)

//go:noescape
func spreadLanes(dst *block, pose *block, joints *int32, n int)

//go:noescape
func transposeLanes(dst *row, keys *byte, frames *[lanes]int, n int)

//go:noescape
func nearRotationLanes(dst *block, shuffles *pattern, a, b *row, tracks *laneTrack, n int, factors *[5]row)

//go:noescape
func farRotationLanes(dst *block, shuffles *pattern, a, b *row, tracks *laneTrack, n int, factors *[5]row)

//go:noescape
func vectorLanes(dst *block, shuffles *pattern, a, b *row, tracks *laneTrack, n int, shares *row)

//go:noescape
func placeLanes(dst *[lanes]*geom.Affine, slots *laneMatrix, steps *step, n int)
