package mapcache

import (
	"testing"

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
			c.cache.Begin()
			c.cache.Search(&v)
		}
		if c.cache.Stale(&c.then) != c.stale {
			t.Errorf("with spans %v and passes %v, %+v should be stale: %v", c.cache.Spans, c.cache.Filtered, c.then,
				c.stale)
		}
	}
}
