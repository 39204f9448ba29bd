package shadow

import "math"

// A demand is what the picture asks of one map.
type demand struct {
	share float64 // of the picture that the map serves
	// texels is that share times the side that would give a texel to a pixel there. Divided
	// by the side that the map gets, it is about how far out of place the picture's edges are.
	texels float64
}

func (d *demand) add(share, side float64) { d.share, d.texels = d.share+share, d.texels+share*side }

func (d demand) plus(e demand) demand { return demand{d.share + e.share, d.texels + e.texels} }

// want returns the side to ask for. The sum of texels / side over all maps is least, for a
// given sum of side², when each side follows the cube root of its texels. The scale is such
// that a map which serves the whole picture, and needs 1024 texels for that, asks for the whole atlas.
func (d demand) want(atlas int) float64 { return float64(atlas) * math.Cbrt(d.texels/1024) }

// cost returns the map's part in that least sum, up to a factor that is the same for all.
func (d demand) cost() float64 {
	root := math.Cbrt(d.texels)
	return root * root
}

// A survey is the demand on each face of a lamp, within each slice of depth between the splits.
type survey [6][Cascades + 1]demand

// beyond returns the demand on a face from a slice on.
func (s *survey) beyond(face, slice int) (sum demand) {
	for _, d := range s[face][slice:] {
		sum = sum.plus(d)
	}
	return sum
}

// survey adds up the cells that a lamp reaches, from every other one like a chessboard's. A spot's one map is face 0.
func (p *Plan) survey(s *survey, l *lamp) {
	seen, e := p.options.Seen, &p.eye
	center := l.center.Sub(e.origin)
	depth := e.z.Dot(center)
	x0, x1 := e.cells(0, e.x.Dot(center), depth, l.radius, seen.Width)
	y0, y1 := e.cells(1, e.y.Dot(center), depth, l.radius, seen.Height)
	share := 2 / float64(len(seen.Depths))
	nearest, farthest := float32(max(depth-l.radius, 0)), float32(depth+l.radius)
	toEye, perPixel := e.origin.Sub(l.position), 1/p.pixel(1)
	for y := y0; y < y1; y++ {
		up := e.y.Scale(e.half(1, 1) * (float64(2*y+1)/float64(seen.Height) - 1))
		for x := x0 + (x0+y)&1; x < x1; x += 2 {
			z := seen.Depths[y*seen.Width+x]
			if !(z > nearest && z < farthest) {
				continue
			}
			spread, pixels := 1.0, perPixel // to a metre
			if e.slope[1] > 0 {
				spread, pixels = float64(z), perPixel/float64(z)
			}
			across := up.Add(e.x.Scale(e.half(0, 1) * (float64(2*x+1)/float64(seen.Width) - 1)))
			face, width := l.face(toEye.Add(across.Scale(spread)).Add(e.z.Scale(float64(z))))
			if width > 0 {
				s[face][p.slice(z)].add(share*float64(seen.weight(y*seen.Width+x)), width*pixels)
			}
		}
	}
}

// slice returns the number of splits before a depth.
func (p *Plan) slice(depth float32) (n int) {
	for n < Cascades && depth*pastBinEdge >= p.binSplits[n] {
		n++
	}
	return n
}

// cells returns the columns or rows, of so many, that a sphere may cover. It is offset along that axis of the picture.
func (e *eye) cells(axis int, offset, depth, radius float64, count int) (first, end int) {
	nearHalf, farHalf := e.half(axis, depth-radius), e.half(axis, depth+radius)
	if nearHalf <= 0 {
		return 0, count
	}
	lo := min((offset-radius)/nearHalf, (offset-radius)/farHalf)
	hi := max((offset+radius)/nearHalf, (offset+radius)/farHalf)
	cell := func(at float64) int { return int(min(max((at+1)/2, 0), 1)*float64(count) + 0.5) }
	return cell(lo), cell(hi)
}
