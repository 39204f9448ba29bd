//go:build !amd64 || purego

package occlusion

import "github.com/shadowpass/shadowpass/geom"

// simd.Available is false in this build, so nothing calls these.

func projectAVX2(*projector, *geom.Box, *footprint)  { panic("unreachable") }
func allNearerAVX2(*float32, int, int, float32) bool { panic("unreachable") }
func fillAVX2(*float32, *uint32, int, *ramp)         { panic("unreachable") }
