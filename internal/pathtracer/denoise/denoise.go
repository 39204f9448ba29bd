// Package denoise filters the noise out of a picture of lighting, from which the textures have been divided.
//
// It is the edge-avoiding à-trous wavelet filter, guided by variance as in SVGF (Dammertz and others, 2010; Schied and
// others, 2017). Each pass averages 5 x 5 pixels that lie twice as far apart as those of the last. A neighbour counts
// less if it is on another surface, or differs by more than noise would explain.
package denoise

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/jobs"
)

// A Sample is a pixel's lighting, and the variance of the mean of its channels.
type Sample struct {
	Color    mgl32.Vec3
	Variance float32
}

// A Guide is the mean of what a pixel shows. The normal and the depth are zero for the sky.
type Guide struct {
	Albedo, Normal mgl32.Vec3
	Depth          float32
}

// A Kind is a part of the lighting.
type Kind int

// Direct light has sharp edges and little noise. Bounced light is the reverse.
const (
	Direct Kind = iota
	Bounced
)

type filter struct {
	width, height int
	guides        []Guide
	from, to      []Sample
	step          int
	tolerance     float32 // a squared difference, in variances, at which a neighbour counts 1/e
}

// Filter returns the filtered samples of a picture, row by row. It overwrites those that it is given.
func Filter(ctx context.Context, width int, samples []Sample, guides []Guide, kind Kind) ([]Sample, error) {
	f := filter{width: width, height: len(samples) / width, guides: guides, from: samples, to: slices.Clone(samples)}
	passes := 5
	if f.tolerance = 10; kind == Direct {
		passes, f.tolerance = 2, 0.7
	}
	for pass := range passes {
		f.step = 1 << pass
		if err := jobs.For(ctx, f.height, f.row); err != nil {
			return nil, err
		}
		f.from, f.to = f.to, f.from
		f.tolerance *= 0.7 // a wider pass has more detail to lose
	}
	return f.from, nil
}

func (f *filter) row(y int) {
	for x := range f.width {
		f.to[y*f.width+x] = f.pixel(x, y)
	}
}

func (f *filter) pixel(x, y int) (sum Sample) {
	// A neighbour counts 1/e if its normal is this far off, or its depth by this share of the sum of the two.
	const normalScale, depthScale = 0.32, 0.1
	kernel := [5]float32{1, 2.5, 3, 2.5, 1}
	own, guide := &f.from[y*f.width+x], &f.guides[y*f.width+x]
	variance := f.localVariance(x, y)
	var total float32
	for k := range len(kernel) * len(kernel) {
		qx, qy := x+(k%5-2)*f.step, y+(k/5-2)*f.step
		if qx < 0 || qy < 0 || qx >= f.width || qy >= f.height {
			continue
		}
		other, its := &f.from[qy*f.width+qx], &f.guides[qy*f.width+qx]
		// Both variances count, so a firefly is shared among its neighbours, and its light is not lost.
		difference := own.Color.Sub(other.Color).LenSqr() / 3
		distance := difference / (f.tolerance*(variance+other.Variance) + 1e-30)
		depth := (guide.Depth - its.Depth) / (depthScale*(guide.Depth+its.Depth) + 1e-30)
		distance += guide.Normal.Sub(its.Normal).LenSqr()/(normalScale*normalScale) + depth*depth
		weight := kernel[k%5] * kernel[k/5] * float32(math.Exp(-float64(distance)))
		if weight > 0 {
			// A dark or partly covered pixel says little about the lighting.
			weight *= min((its.Albedo[0]+its.Albedo[1]+its.Albedo[2])/(guide.Albedo[0]+guide.Albedo[1]+guide.Albedo[2]),
				4)
			sum.Color, sum.Variance = sum.Color.Add(other.Color.Mul(weight)), sum.Variance+weight*weight*other.Variance
			total += weight
		}
	}
	if !(total > 0) {
		return *own
	}
	return Sample{sum.Color.Mul(1 / total), sum.Variance / (total * total)}
}

// localVariance steadies a pixel's variance with its neighbours', since that is itself a noisy estimate.
func (f *filter) localVariance(x, y int) float32 {
	var sum float32
	for k := range 9 {
		sum += f.from[min(max(y+k/3-1, 0), f.height-1)*f.width+min(max(x+k%3-1, 0), f.width-1)].Variance
	}
	return max(sum/9, f.from[y*f.width+x].Variance)
}
