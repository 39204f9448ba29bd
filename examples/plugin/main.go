// Command plugin is shadowdemo with a spatial index, a shadow filter, a technique and a split scheme of its own.
//
//	go run ./examples/plugin bench --check-index
//	go run ./examples/plugin compare --filter exponential --splits quarters
package main

import (
	_ "embed"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed"
)

// boxes is the simplest index: it tests them all.
type boxes map[uint32]geom.Box

func (b boxes) Insert(id uint32, box geom.Box) { b[id] = box }
func (b boxes) Move(id uint32, box geom.Box)   { b[id] = box }
func (b boxes) Remove(id uint32)               { delete(b, id) }
func (b boxes) Refit()                         {}

func (b boxes) CullConvex(planes []geom.Plane, visit func(id uint32) bool) {
	for id, box := range b {
		if !box.Outside(planes) && !visit(id) {
			return
		}
	}
}

// bilinear weighs the four nearest texels.
const bilinear = `
float shadowFilter(ShadowLookup s) {
    vec2 at = s.texel - 0.5, share = fract(at);
    return mix(mix(shadowTap(s, at), shadowTap(s, at + vec2(1, 0)), share.x),
               mix(shadowTap(s, at + vec2(0, 1)), shadowTap(s, at + vec2(1, 1)), share.x), share.y);
}`

//go:embed exponential.technique.glsl
var exponential string

// quarters ends each cascade at a quarter of the depth of the next.
func quarters(_, far float32, _ *shadow.Seen) [shadow.Cascades]float32 {
	return [...]float32{far / 64, far / 16, far / 4, far}
}

func main() {
	testbed.Main(testbed.Options{
		Name:       "plugin",
		NewIndex:   func() cull.Index { return boxes{} },
		Techniques: map[string]string{"bilinear": bilinear, "exponential": exponential},
		Splits:     []shadow.SplitScheme{{Name: "quarters", Split: quarters}},
	})
}
