//go:build (!amd64 && !arm64) || purego

package anim

import "github.com/shadowpass/shadowpass/geom"

// simd.Available is false in this build, so nothing calls these.

func nearRotationsVector(*block, *pattern, *byte, *byte, *strip, int, *[4][lanes]quatRange, *factors) {
	panic("unreachable")
}

func farRotationsVector(*block, *pattern, *byte, *byte, *strip, int, *[4][lanes]quatRange, *factors) {
	panic("unreachable")
}

func vectorsVector(*block, *pattern, *byte, *byte, *strip, int, *[3]vectorRange, float32) {
	panic("unreachable")
}

func blendVector(*block, *block, *block, *row, int, int, float32) {
	panic("unreachable")
}

func localMatricesVector(*pair, *block, int) {
	panic("unreachable")
}

func multiplyVector(*geom.Affine, *geom.Affine, *pair, *product, int) {
	panic("unreachable")
}

func spreadLanes(*block, *block, *int32, int) {
	panic("unreachable")
}

func transposeLanes(*row, *byte, *[lanes]int, int) {
	panic("unreachable")
}

func nearRotationLanes(*block, *pattern, *row, *row, *laneTrack, int, *[5]row) {
	panic("unreachable")
}

func farRotationLanes(*block, *pattern, *row, *row, *laneTrack, int, *[5]row) {
	panic("unreachable")
}

func vectorLanes(*block, *pattern, *row, *row, *laneTrack, int, *row) {
	panic("unreachable")
}

func placeLanes(*[lanes]*geom.Affine, *laneMatrix, *step, int) {
	panic("unreachable")
}
