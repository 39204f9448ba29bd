package report

import (
	"testing"

	"github.com/shadowpass/shadowpass/internal/pathtracer"
)

func TestMeansAverageCostsAndPoolPixels(t *testing.T) {
	got := means([]Viewpoint{
		{Results: []Result{{Cost: 2, Noise: 10, Tally: pathtracer.Tally{Scored: 100, Wrong: 10}}, {Cost: 1}}},
		{Results: []Result{{Cost: 6, Noise: 20, Tally: pathtracer.Tally{Scored: 300, Wrong: 10}}, {Cost: 2}}},
	})
	if r := got[0]; r.Cost != 4 || r.Noise != 15 || r.Tally.Percent(r.Tally.Wrong) != 5 || got[1].Cost != 1.5 {
		t.Errorf("got %+v", got)
	}
}
