//go:build (!amd64 && !arm64) || purego

package octree

import "github.com/shadowpass/shadowpass/geom"

// simd.Available is false in this build, so nothing calls these.

func classifyVector(*block, *geom.Plane, uint32, *[width]uint32) uint8 { panic("unreachable") }

func rejectVector(*[leafSize / width]block, int, *geom.Plane, uint32) uint64 { panic("unreachable") }
