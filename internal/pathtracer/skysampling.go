package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// A skyDistribution picks directions in a panorama by their brightness. The zero one is for a sky too even to need it.
type skyDistribution struct {
	rows    rt.Distribution
	columns []rt.Distribution
}

func newSkyDistribution(panorama *linear.Image) (s skyDistribution) {
	for y := range panorama.Height {
		row := make(rt.Distribution, 0, panorama.Width)
		for _, p := range panorama.Row(y) {
			row = row.With(float64(pbr.Luminance(p)) + 1e-30)
		}
		s.columns = append(s.columns, row)
		s.rows = s.rows.With(row.Total() * math.Sin(math.Pi*(float64(y)+0.5)/float64(panorama.Height)))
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
	if s.rows == nil {
		return 0
	}
	across, down := pbr.PanoramaUV(spatial.Narrow(direction))
	width, height := len(s.columns[0]), len(s.rows)
	x, y := min(max(int(across*float64(width)), 0), width-1), min(max(int(down*float64(height)), 0), height-1)
	cell := 2 * math.Pi * math.Pi * max(math.Sqrt(direction.X*direction.X+direction.Z*direction.Z),
		1e-9) / float64(width*height)
	return s.rows.PMF(y) * s.columns[y].PMF(x) / cell
}
