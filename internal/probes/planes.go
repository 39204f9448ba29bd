package probes

import (
	"cmp"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A planeFitter chooses the four planes that keep a probe's light from leaking. The probe lights only what is in front
// of them all. They come from the surfaces that its rays hit within the eight cells round it.
//
// Each is chosen greedily, for the hidden volume that it cuts off, less the visible surfaces and volume. So a wall
// gets a plane, however thin it is, and a table's leg does not. The depth moments of DDGI (Majercik and others, 2019)
// leak several percent through a wall of no thickness, which in a dark room is more than all its own light.
type planeFitter struct {
	candidates []candidate
	// These are cubes of distances along each ray, in cells, and so in proportion to volumes: to its hit, to the end of
	// what the planes so far leave, and to each candidate.
	hit, end [rayCount]float32
	// worth is what it costs to cut off the surface that each ray hit, if that is near enough to be lit by the probe.
	worth [rayCount]float32
	cuts  [mostCandidates][rayCount]float32
}

type candidate struct {
	normal, point vec // the point is in cells, from the probe's origin
	hidden        float32
}

const (
	mostCandidates = 12
	// visibleCost is what it costs to cut off a volume that the probe sees, beside the gain from one that it does not.
	visibleCost = 0.012
	// These are the same for an area of surface. A picture on a wall must not cut off the wall round it. But a probe
	// under the open sky is far brighter than any room, so there a leak is worse than a seam.
	indoorCost, outdoorCost = 20, 3
	// openPlane has everything in front of it, and shutPlane nothing.
	openPlane, shutPlane = 0x7f << 24, 0x81 << 24
)

func (f *planeFitter) fit(p *probe, rays *[rayCount]vec, hits *[rayCount]rayHit) (planes [4]uint32) {
	perSide := 1 / p.key.side()
	offset := p.origin.Sub(p.key.corner()).Scale(perSide)
	f.collect(offset, perSide, rays, hits)
	for c := range f.candidates {
		plane := &f.candidates[c]
		for i := range rays {
			t := plane.normal.Dot(plane.point) / plane.normal.Dot(rays[i])
			f.cuts[c][i] = math.MaxFloat32
			if t > 0 && t < 4 {
				f.cuts[c][i] = float32(t * t * t)
			}
		}
	}
	for k := range planes {
		best, most := -1, float32(1e-3)
		for c := range f.candidates {
			if gain := f.gain(&f.cuts[c]); gain > most {
				best, most = c, gain
			}
		}
		planes[k] = openPlane
		if best >= 0 {
			planes[k] = packPlane(f.candidates[best].normal, f.candidates[best].point.Add(offset))
			for i, cut := range &f.cuts[best] {
				f.end[i] = cpu.Min(f.end[i], cut)
			}
		}
	}
	return planes
}

// collect lists the planes that hide the most.
func (f *planeFitter) collect(offset vec, perSide float64, rays *[rayCount]vec, hits *[rayCount]rayHit) {
	const mostKinds = 64
	region := box{xyz(-1, -1, -1), xyz(1, 1, 1)}.padded(margin)
	f.candidates = f.candidates[:0]
	open := 0.0
	for i := range hits {
		if hits[i].t == farthest {
			open += 1.0 / rayCount
		}
	}
	surfaceCost := indoorCost + (outdoorCost-indoorCost)*min(open/0.2, 1)
	for i := range hits {
		_, end := region.span(offset, rays[i])
		t := min(hits[i].t*perSide, end)
		f.hit[i], f.end[i] = float32(t*t*t), float32(end*end*end)
		f.worth[i] = 0
		if t == end {
			continue
		}
		at := offset.Add(rays[i].Scale(t))
		trilinear := max(1-math.Abs(at.X), 0) * max(1-math.Abs(at.Y), 0) * max(1-math.Abs(at.Z), 0)
		if hits[i].back {
			trilinear = 0 // it is not drawn
		}
		f.worth[i] = float32(surfaceCost * trilinear * t * t / max(-hits[i].normal.Dot(rays[i]), 0.3))
		own := candidate{hits[i].normal, rays[i].Scale(t), f.end[i] - f.hit[i]}
		same := slices.IndexFunc(f.candidates, func(c candidate) bool {
			return c.normal.Dot(own.normal) > 0.98 && math.Abs(c.normal.Dot(own.point.Sub(c.point))) < 0.02
		})
		if same >= 0 {
			f.candidates[same].hidden += own.hidden
		} else if len(f.candidates) < mostKinds {
			f.candidates = append(f.candidates, own)
		} else if last := &f.candidates[i%mostKinds]; last.hidden < 2*own.hidden {
			*last = own
		}
	}
	slices.SortStableFunc(f.candidates, func(a, b candidate) int { return cmp.Compare(b.hidden, a.hidden) })
	f.candidates = f.candidates[:min(len(f.candidates), mostCandidates)]
}

func (f *planeFitter) gain(cuts *[rayCount]float32) (gain float32) {
	for i, cut := range cuts {
		if end := f.end[i]; cut < end {
			seen := cpu.Max(cpu.Min(f.hit[i], end), cut)
			gain += end - seen - visibleCost*(seen-cut)
			if cut < 0.9*f.hit[i] && f.hit[i] <= end {
				gain -= f.worth[i]
			}
		}
	}
	return gain
}

// packPlane writes a plane as four signed bytes. Any multiple of them is the same plane, so it takes the one that
// rounds best, which puts the plane within about a 500th of a cell.
func packPlane(normal, point vec) (packed uint32) {
	plane := [4]float64{normal.X, normal.Y, normal.Z, -normal.Dot(point)}
	largest, least := max(math.Abs(plane[0]), math.Abs(plane[1]), math.Abs(plane[2]), math.Abs(plane[3])), math.Inf(1)
	for top := float64(math.MaxInt8); top > 90; top-- {
		var bytes uint32
		var off float64
		for k, v := range plane {
			v *= top / largest
			bytes, off = bytes|uint32(uint8(int8(math.Round(v))))<<(8*k), off+math.Abs(v-math.Round(v))/top
		}
		if off < least {
			packed, least = bytes, off
		}
	}
	return packed
}
