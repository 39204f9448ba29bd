package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// A skyDistribution picks directions in a panorama by how far they are brighter than most of it. The rest is better
// left to the rays that surfaces scatter (MIS compensation: Karlík and others, 2019). The zero one is for an even sky.
type skyDistribution struct {
	rate    float64 // the share of surfaces that aim a ray at the sky
	rows    rt.Distribution
	columns []rt.Distribution
}

func newSkyDistribution(panorama *linear.Image) (s skyDistribution) {
	const (
		bright = 4   // times the mean
		worth  = 0.2 // a share of the sky's light, which is worth a ray from every surface
	)
	area := func(y int) float64 { return math.Sin(math.Pi * (float64(y) + 0.5) / float64(panorama.Height)) }
	var total, sphere float64
	for y := range panorama.Height {
		a := area(y)
		for _, p := range panorama.Row(y) {
			total, sphere = total+a*float64(pbr.Luminance(p)), sphere+a
		}
	}
	for y := range panorama.Height {
		row := make(rt.Distribution, 0, panorama.Width)
		for _, p := range panorama.Row(y) {
			row = row.With(max(float64(pbr.Luminance(p))-bright*total/sphere, 0) + 1e-30)
		}
		s.columns, s.rows = append(s.columns, row), s.rows.With(row.Total()*area(y))
	}
	if share := s.rows.Total() / total; total > 0 && share > worth/10 {
		s.rate = min(share/worth, 1)
	}
	return s
}

func (s *skyDistribution) sample(u, v float64) vec {
	y, down := s.rows.Sample(v)
	x, across := s.columns[y].Sample(u)
	return spatial.Wide(pbr.PanoramaDirection((float64(x)+across)/float64(len(s.columns[y])),
		(float64(y)+down)/float64(len(s.rows)))).Unit()
}

func (s *skyDistribution) pdf(direction vec) float64 {
	if s.rate == 0 {
		return 0
	}
	across, down := pbr.PanoramaUV(spatial.Narrow(direction))
	width, height := len(s.columns[0]), len(s.rows)
	x, y := min(max(int(across*float64(width)), 0), width-1), min(max(int(down*float64(height)), 0), height-1)
	cell := 2 * math.Pi * math.Pi * max(math.Sqrt(direction.X*direction.X+direction.Z*direction.Z),
		1e-9) / float64(width*height)
	return s.rate * s.rows.PMF(y) * s.columns[y].PMF(x) / cell
}
