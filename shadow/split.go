package shadow

import "math"

// splitRatio is the most that the far depth exceeds the depth from which a blind split
// starts. The first cascade still reaches the camera.
const splitRatio = 512

// splitBlindly spreads the cascades over all the depths that the bounds allow. Under perspective a pixel
// grows in step with depth, so equal ratios of depth give every cascade the same texels to a pixel.
func (p *Plan) splitBlindly(near, far float64) {
	start := max(near, far/splitRatio)
	for i := range p.Splits {
		share := float64(i+1) / Cascades
		if p.eye.slope[1] == 0 { // every depth is seen at the same scale
			p.Splits[i] = float32(near + (far-near)*share)
		} else {
			p.Splits[i] = float32(start * math.Pow(far/start, share))
		}
	}
}

const (
	maxBins = 32
	// minBins is how many steps the ladder should have between the nearest and the farthest thing seen.
	minBins = 3
	// outerCost is how much worse the picture may be, as a factor, to save drawing an outer map.
	outerCost = 1.1
	// Rungs are round numbers, and so are the depths of floors and roofs under a camera that looks straight down.
	// This factor puts those past the rung, or rounding would move them from side to side in every frame.
	pastBinEdge = 1 + 1.0/4096
)

// A depthHistogram is the depths at which a cascade may end, and how much of the picture lies between each two.
//
// Its rungs are the float32s whose last bits are zero: 1, 2, 4, 8 and so on, or finer steps for a
// shallow view. They do not move with the camera, so a split stays put until another rung is clearly better.
type depthHistogram struct {
	count  int
	depths [maxBins + 1]float64 // where each step ends; the last is the plan's Far
	middle [maxBins + 1]float64 // the mean depth of the cells on each step
	weight [maxBins + 1]float64
}

// fill fills the ladder, and reports whether anything is seen.
func (l *depthHistogram) fill(seen *Seen, near, far float32, perspective bool) bool {
	lo, hi := seen.span(near, far)
	if lo > hi {
		return false
	}
	var offset float32 // a large one makes the rungs evenly spaced
	if !perspective {
		offset = float32(ceilPow2(float64(far)))
	}
	edge := func(depth float32, shift int) int { return int(math.Float32bits(depth*pastBinEdge+offset) >> shift) }
	shift := 23                                                              // a rung to a doubling
	for ; shift > 19 && edge(hi, shift)-edge(lo, shift) < minBins; shift-- { //revive:disable-line:empty-block
	}
	first := max(edge(lo, shift), edge(hi, shift)+Cascades-maxBins)
	for l.count = 0; l.count < edge(hi, shift)-first+Cascades; l.count++ {
		depth := math.Float32frombits(uint32(first+l.count+1)<<shift) - offset
		if depth >= far {
			break
		}
		l.depths[l.count] = float64(depth)
	}
	l.depths[l.count] = float64(far)
	l.count++
	// Cells in a row are mostly on one step. Summing each run first spares waiting for memory at every cell.
	var weight, sum float32
	step := 0
	for cell, depth := range seen.Depths {
		if !(depth > near && depth < far) {
			continue
		}
		if at := min(max(edge(depth, shift)-first, 0), l.count-1); at != step {
			l.weight[step], l.middle[step] = l.weight[step]+float64(weight), l.middle[step]+float64(sum)
			step, weight, sum = at, 0, 0
		}
		weight, sum = weight+seen.weight(cell), sum+seen.weight(cell)*depth
	}
	l.weight[step], l.middle[step] = l.weight[step]+float64(weight), l.middle[step]+float64(sum)
	for step, weight := range l.weight[:l.count] {
		if weight > 0 {
			l.middle[step] /= weight
		}
	}
	return true
}

// pixelCost is how wrong a pixel's shadow is likely to be, when a texel is so many pixels wide. An edge is out
// of place in proportion to that. Past a few pixels it is plain to see, and past a few dozen the
// shadow is as good as lost, so that a sliver of far ground cannot take the foreground's texels.
func pixelCost(pixels float64) float64 {
	const plain, lost = 3, 10
	if pixels > lost {
		pixels = lost
	}
	if pixels > plain {
		return pixels + 2*(pixels-plain)
	}
	return pixels
}

// cost is the error of one map of so many texels, over the depth histogram from bin first to last.
func (p *Plan) cost(l *depthHistogram, first, last int, texels float64) (sum float64) {
	from := float64(p.Near)
	if first > 0 {
		from = blend * l.depths[first-1]
	}
	texel := min(p.eye.diameter(from, l.depths[last]), p.bounds.corners[7].Sub(p.bounds.corners[0]).Length()) / texels
	for step := first; step <= last; step++ {
		if l.weight[step] > 0 {
			sum += l.weight[step] * pixelCost(texel/p.pixel(l.middle[step]))
		}
	}
	return sum
}

// splitBySight ends the cascades where they cost the least for what is seen, by dynamic programming
// over the histogram. What lies past the last is left to an outer map.
func (p *Plan) splitBySight(seen *Seen) {
	var l depthHistogram
	if !l.fill(seen, p.Near, p.Far, p.eye.slope[1] > 0) || l.count < Cascades {
		return
	}
	// least[k][j] is the least cost of covering steps 0 to j with cascades 0 to k, and before[k][j] is
	// the step on which cascade k-1 then ends.
	var least [Cascades][maxBins + 1]float64
	var before [Cascades][maxBins + 1]uint8
	texels := float64(p.options.AtlasSize / 2)
	for j := range l.count {
		least[0][j] = p.cost(&l, 0, j, texels)
		for k := 1; k < Cascades; k++ {
			least[k][j] = math.Inf(1)
		}
		for i := range j {
			cost := p.cost(&l, i+1, j, texels)
			for k := 1; k < Cascades; k++ {
				if total := least[k-1][i] + cost; total < least[k][j] {
					least[k][j], before[k][j] = total, uint8(i)
				}
			}
		}
	}
	top := l.count - 1
	last, best := top, least[Cascades-1][top]
	if best > least[Cascades-2][before[Cascades-1][top]] { // the last cascade serves something
		best /= outerCost
	}
	for j := Cascades - 1; j < top; j++ {
		if total := least[Cascades-1][j] + p.cost(&l, j+1, top, texels/2); total < best {
			last, best = j, total
		}
	}
	for k := Cascades - 1; k >= 0; k-- {
		p.Splits[k], last = float32(l.depths[last]), int(before[k][last])
	}
}
