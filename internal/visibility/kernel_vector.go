//go:build (amd64 || arm64) && !purego

package visibility

import "github.com/shadowpass/shadowpass/geom"

//go:noescape
func projectVector(p *projector, box *geom.Box, f *footprint)

//go:noescape
func allNearerVector(cells *float32, width, height int, nearness float32) bool

//go:noescape
func fillVector(cells *float32, masks *uint32, height int, r *ramp)
