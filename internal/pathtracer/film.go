package pathtracer

import (
	"math"
	"math/bits"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// A film holds the sums of a path-traced picture. Each pixel takes its samples one by one and in order, so the sums do
// not depend on how the work was divided or interrupted.
type film struct {
	width, height int
	pixels        []filmPixel
}

// A filmPixel is stored in a checkpoint field by field, so a change here needs a new checkpointVersion.
type filmPixel struct {
	Light   [3]float64
	Direct  [3]float32 // the part of Light that has met one surface at most, and is not from the sky
	Squares [2]float32 // of each sample's direct part and of the rest, averaged to grey
	// Earlier has the mean as it was at the last two powers of two that Samples has passed, the later first.
	Earlier [2][3]float32
	Unlit   float32
	Samples uint32
}

func (p *filmPixel) sum() vec { return xyz(p.Light[0], p.Light[1], p.Light[2]) }

func (p *filmPixel) mean() vec { return p.sum().Scale(1 / float64(max(p.Samples, 1))) }

func (p *filmPixel) add(sample radiance, bounced vec) {
	if bits.OnesCount32(p.Samples) == 1 {
		p.Earlier = [2][3]float32{spatial.Narrow(p.mean()), p.Earlier[0]}
	}
	if p.Samples++; !(sample.light.Length() < math.Inf(1)) {
		return
	}
	direct := sample.light.Sub(bounced)
	p.Light, p.Direct = p.sum().Add(sample.light).Array(), spatial.Narrow(spatial.Wide(p.Direct).Add(direct))
	p.Squares[0] += float32(average(direct) * average(direct))
	p.Squares[1] += float32(average(bounced) * average(bounced))
	p.Unlit += float32(sample.unlit)
}

// deviation returns a random colour whose mean square is the variance of the pixel's mean. The samples are stratified,
// so their own spread would overstate that. It is found from how far the mean has moved since it had m of its n
// samples, which has a variance (n - m) / m times as great.
func (p *filmPixel) deviation() vec {
	if p.Samples < 2 {
		return vec{}
	}
	n, m, earlier := p.Samples, uint32(1)<<(bits.Len32(p.Samples-1)-1), p.Earlier[0]
	if 2*n < 3*m {
		m, earlier = m/2, p.Earlier[1]
	}
	return p.mean().Sub(spatial.Wide(earlier)).Scale(math.Sqrt(float64(m) / float64(n-m)))
}

// samples returns the fewest and the most that a pixel has. They differ after a pass has been interrupted.
func (f *film) samples() (fewest, most int) {
	fewest = math.MaxInt32
	for i := range f.pixels {
		fewest, most = min(fewest, int(f.pixels[i].Samples)), max(most, int(f.pixels[i].Samples))
	}
	return fewest, most
}

func (f *film) light() *linear.Image {
	picture := linear.New(f.width, f.height)
	for i := range f.pixels {
		picture.Pix[i] = spatial.Narrow(f.pixels[i].mean())
	}
	return picture
}

// noise estimates the RelativeRMS of the picture's error. It is 0 with one sample, from which it cannot be told.
func (f *film) noise() float64 {
	return RelativeRMS(f.light(), func(i int) vec { return f.pixels[i].deviation() })
}

// RelativeRMS returns the root mean square of some errors in a picture, in percent. Each is divided by the picture's
// value there plus a tenth of its mean, so that a dark corner counts as much as a sunlit patch. That value is the mean
// of 3 x 3 pixels, or a firefly would hide itself.
func RelativeRMS(picture *linear.Image, errorAt func(pixel int) vec) float64 {
	floor := 1e-30
	for _, p := range picture.Pix {
		floor += 0.1 * math.Abs(average(spatial.Wide(p))) / float64(len(picture.Pix))
	}
	rows := make([]float64, picture.Height)
	jobs.Each(len(rows), func(y int) {
		for x := range picture.Width {
			var near vec
			for k := range 9 {
				row := picture.Row(min(max(y+k/3-1, 0), picture.Height-1))
				near = near.Add(spatial.Wide(row[min(max(x+k%3-1, 0), len(row)-1)]))
			}
			e, scale := errorAt(y*picture.Width+x), magnitudes(near).Scale(1.0/9).Add(grey(floor))
			e = xyz(e.X/scale.X, e.Y/scale.Y, e.Z/scale.Z)
			rows[y] += e.Dot(e)
		}
	})
	total := 0.0
	for _, row := range rows {
		total += row
	}
	return 100 * math.Sqrt(total/float64(3*len(picture.Pix)))
}
