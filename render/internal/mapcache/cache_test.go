package mapcache

import (
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/shadow"
)

func TestATileIsStaleOnlyIfWhatItHoldsDependsOnTheChange(t *testing.T) {
	for _, c := range []struct {
		cache Cache
		then  shadow.View
		stale bool
	}{
		{Cache{}, shadow.View{Span: 2, Border: 9}, false},
		{Cache{Spans: true}, shadow.View{Border: 9}, false},
		{Cache{Spans: true}, shadow.View{Span: 2}, true},
		{Cache{Spans: true, Filtered: true}, shadow.View{Border: 9}, true},
	} {
		for _, v := range []shadow.View{{}, {}, {}, c.then} {
			v.Tile.Size, v.Volume = 32, make([]geom.Plane, 5)
			v.Casters = v.Volume
			plan := shadow.Plan{Lights: []shadow.Light{{Views: []shadow.View{v}}}}
			c.cache.Begin(&plan, 64, 32)
			c.cache.Search(&plan.Lights[0], false)
		}
		if len(c.cache.Stale) > 0 != c.stale {
			t.Errorf("with spans %v and passes %v, %+v should be stale: %v", c.cache.Spans, c.cache.Filtered, c.then,
				c.stale)
		}
	}
}
