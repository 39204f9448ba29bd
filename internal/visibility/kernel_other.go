//go:build (!amd64 && !arm64) || purego

package visibility

import "github.com/shadowpass/shadowpass/geom"

// simd.Available is false in this build, so nothing calls these.

func projectVector(*projector, *geom.Box, *footprint)  { panic("unreachable") }
func allNearerVector(*float32, int, int, float32) bool { panic("unreachable") }
func fillVector(*float32, *uint32, int, *ramp)         { panic("unreachable") }
