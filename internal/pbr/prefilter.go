package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/linear"
)

// The side of the sharpest level of a prefiltered sky, and the number of levels. sky.glsl has both too.
const (
	PrefilterSize   = 512
	PrefilterLevels = 7
)

// Prefiltered is a sky blurred for each of some roughnesses, in even steps from the least to 1. As in Karis's split
// sum, each is the lobe of a surface that is seen head on. A level has half the side of the one before.
type Prefiltered [PrefilterLevels]Octahedron

// An Octahedron is a sphere of values unfolded into a square: the upper half is the diamond in the middle, and the
// lower half fills the corners. Values lie at the corners of its cells, so it has Size + 1 to a row. Those on an
// edge come in equal pairs, and filtering needs no wrapping.
type Octahedron struct {
	Size   int
	Values []mgl32.Vec3
}

func fold(a, b float32) (float32, float32) {
	return float32(math.Copysign(float64(1-cpu.Abs(b)), float64(a))),
		float32(math.Copysign(float64(1-cpu.Abs(a)), float64(b)))
}

// OctahedralDirection returns the unit direction of one value of an octahedron.
func OctahedralDirection(x, y, size int) mgl32.Vec3 {
	d := mgl32.Vec3{float32(2*x-size) / float32(size), 0, float32(2*y-size) / float32(size)}
	if d[1] = 1 - cpu.Abs(d[0]) - cpu.Abs(d[2]); d[1] < 0 {
		d[0], d[2] = fold(d[0], d[2])
	}
	return d.Normalize()
}

// fill makes an octahedron on all cores.
func fill(size int, value func(x, y int, direction mgl32.Vec3) mgl32.Vec3) Octahedron {
	o := Octahedron{size, make([]mgl32.Vec3, (size+1)*(size+1))}
	jobs.Each(size+1, func(y int) {
		for x := range size + 1 {
			o.Values[y*(size+1)+x] = value(x, y, OctahedralDirection(x, y, size))
		}
	})
	return o
}

func (o *Octahedron) sample(d mgl32.Vec3) mgl32.Vec3 {
	scale := 1 / (cpu.Abs(d[0]) + cpu.Abs(d[1]) + cpu.Abs(d[2]))
	x, y := d[0]*scale, d[2]*scale
	if d[1] < 0 {
		x, y = fold(x, y)
	}
	x, y = (x+1)*float32(o.Size/2), (y+1)*float32(o.Size/2)
	left, top := min(max(int(x), 0), o.Size-1), min(max(int(y), 0), o.Size-1)
	above, below := o.Values[top*(o.Size+1)+left:][:2], o.Values[(top+1)*(o.Size+1)+left:][:2]
	return mix(mix(above[0], above[1], x-float32(left)), mix(below[0], below[1], x-float32(left)), y-float32(top))
}

// halve filters by 1, 2, 1 each way. Past an edge, the square goes on as its own image turned about the edge's middle.
func (o *Octahedron) halve() Octahedron {
	return fill(o.Size/2, func(x, y int, _ mgl32.Vec3) (sum mgl32.Vec3) {
		for i := range 9 {
			a, b := 2*x+i%3-1, 2*y+i/3-1
			if a < 0 || a > o.Size {
				a, b = min(max(a, 1), o.Size-1), o.Size-b
			}
			if b < 0 || b > o.Size {
				a, b = o.Size-a, min(max(b, 1), o.Size-1)
			}
			sum = sum.Add(o.Values[b*(o.Size+1)+a].Mul(float32((1+i%3%2)*(1+i/3%2)) / 16))
		}
		return sum
	})
}

func prefilter(panorama *linear.Image) *Prefiltered {
	// The first is fine enough to miss no pixel of the panorama.
	pyramid := []Octahedron{fill(PrefilterSize*min(1+(panorama.Width-1)/(widestLight/2), 2),
		func(_, _ int, d mgl32.Vec3) mgl32.Vec3 { return SamplePanorama(panorama, d) })}
	for last := pyramid[0]; last.Size > 4; pyramid = append(pyramid, last) {
		last = last.halve()
	}
	if pyramid[0].Size > PrefilterSize {
		pyramid = pyramid[1:]
	}
	g := Prefiltered{pyramid[0]}
	for level := 1; level < PrefilterLevels; level++ {
		const least = MinRoughness
		taps := lobe(least+(1-least)*float64(level)/(PrefilterLevels-1), 8<<level, pyramid)
		g[level] = fill(PrefilterSize>>level, func(_, _ int, n mgl32.Vec3) (sum mgl32.Vec3) {
			u := mgl32.Vec3{n[2], 1e-9, -n[0]}.Normalize()
			if cpu.Abs(n[1]) == 1 {
				u = mgl32.Vec3{1, 0, 0}
			}
			v := n.Cross(u)
			for i := range taps {
				t := &taps[i]
				var d mgl32.Vec3
				for k := range d {
					d[k] = u[k]*t.way[0] + v[k]*t.way[1] + n[k]*t.way[2]
				}
				sum = sum.Add(t.from.sample(d).Mul(t.weight))
			}
			return sum
		})
	}
	return &g
}

// A tap is one of the directions that stand for a lobe.
type tap struct {
	way    mgl32.Vec3
	weight float32
	from   *Octahedron
}

// lobe spreads taps as GGX does. Each reads the level of the pyramid whose cells are about as far apart as the
// taps are there, so that a small light leaves no spots (Křivánek and Colbert, 2008).
func lobe(roughness float64, count int, pyramid []Octahedron) (taps []tap) {
	var total float32
	for i := range count {
		u, v := Hammersley(i, count)
		x, y, z := SampleVNDF(1, roughness, u, v)
		way := mgl32.Vec3{float32(2 * z * x), float32(2 * z * y), float32(2*z*z - 1)}
		share := 1 / (float64(count) * VNDFPDF(1, z, roughness) * 4 * math.Pi) // of the sphere
		level := min(max(int(math.Round(math.Log2(PrefilterSize*math.Sqrt(share)))), 0), len(pyramid)-1)
		if way[2] > 0 {
			taps, total = append(taps, tap{way, way[2], &pyramid[level]}), total+way[2]
		}
	}
	for i := range taps {
		taps[i].weight /= total
	}
	return taps
}

// Sample returns the light that a surface of some roughness mirrors from round a direction.
func (g *Prefiltered) Sample(direction mgl32.Vec3, roughness float64) mgl32.Vec3 {
	level := max(roughness-MinRoughness, 0) / (1 - MinRoughness) * (PrefilterLevels - 1)
	sharper := min(max(int(level), 0), PrefilterLevels-2)
	return mix(g[sharper].sample(direction), g[sharper+1].sample(direction), float32(level-float64(sharper)))
}
