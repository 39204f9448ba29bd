//go:build (amd64 || arm64) && !purego

package octree

import "github.com/shadowpass/shadowpass/geom"

//go:noescape
func classifyVector(b *block, planes *geom.Plane, active uint32, crossing *[width]uint32) uint8

//go:noescape
func rejectVector(blocks *[leafSize / width]block, count int, planes *geom.Plane, active uint32) uint64
