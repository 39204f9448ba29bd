package mapcache

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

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

func TestAMapThatSitsOutManyChangesMissesNoneOfItsOwn(t *testing.T) {
	v := shadow.View{Volume: make([]geom.Plane, 5)}
	v.Tile.Size, v.Casters, v.Volume[0].Normal = 32, v.Volume, mgl32.Vec3{1, 0, 0}
	plan := shadow.Plan{Lights: []shadow.Light{{Views: []shadow.View{v}}}}
	boxAt := func(x float32) []geom.Box {
		return []geom.Box{{Min: mgl32.Vec3{x, 0, 0}, Max: mgl32.Vec3{x + 1, 1, 1}}}
	}
	drawn := func(c *Cache) bool {
		c.Begin(&plan, 64, 32)
		c.Search(&plan.Lights[0], false)
		return len(c.Stale) > 0
	}
	c := Cache{Eager: true}
	drawn(&c)
	// The cache lasts through the cases, so that the later ones come after it has dropped some changes.
	for _, test := range []struct {
		changes, inside int // only the change with this number is in the map
		stale           bool
	}{
		{500, -1, false}, {500, 0, true}, {500, 499, true}, {5000, 0, true}, {5000, 2500, true}, {5000, 4999, true},
		{500, -1, false}, {500, 0, true}, {500, -1, false}, {500, 499, true}, {500, -1, false},
	} {
		for i := range test.changes {
			if i == test.inside {
				c.Note(boxAt(5))
			} else {
				c.Note(boxAt(-5))
			}
		}
		var other Cache
		other.Begin(&plan, 64, 32)
		lent, _ := other.Borrow(&v, &c)
		if stale := drawn(&c); stale != test.stale || lent == test.stale {
			t.Errorf("%+v: it was drawn again: %v, and lent before that: %v", test, stale, lent)
		}
	}
}
