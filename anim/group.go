package anim

import (
	"cmp"
	"math"
	"slices"
)

// A group is the quantised tracks that share key times, stored frame by frame.
type group struct {
	times     []float32
	keys      []int16
	rotations []strip
	vectors   []strip // translations and scales
	steps     []row   // three for each of vectors: the worth of one unit in a lane
	stride    int32   // keys in a frame
	vectorsAt int32   // where in a frame the vectors start
	rate      float32 // as for locate
	step      bool
	far       bool // some rotation is too far from the next for nlerp
}

// nearDot is the cosine of half of 16°, the turn at which nlerp is 0.005° from slerp.
const nearDot = 0.99027

// sample sets the group's rows of dst to those of base plus its tracks. The Go twins
// need base to be in dst already.
func (g *group) sample(dst, base []block, t float32, vector bool) {
	key, share := locate(g.times, g.rate, t)
	a := g.keys[key*int(g.stride):]
	b := a
	if g.step {
		share = 0
	} else if share > 0 {
		b = a[g.stride:]
	}
	if n := len(g.rotations); n > 0 {
		var f factors
		f.set(share, g.far)
		switch {
		case !vector && g.far:
			farRotations(rows(dst), a, b, g.rotations, &f)
		case !vector:
			nearRotations(rows(dst), a, b, g.rotations, share)
		case g.far:
			farRotationsVector(&dst[0], &base[0], &a[0], &b[0], &g.rotations[0], n, &f)
		default:
			nearRotationsVector(&dst[0], &base[0], &a[0], &b[0], &g.rotations[0], n, &f)
		}
	}
	if n := len(g.vectors); n > 0 {
		if vector {
			vectorsVector(&dst[0], &base[0], &a[g.vectorsAt], &b[g.vectorsAt], &g.vectors[0], n, &g.steps[0], share)
		} else {
			sampleVectors(rows(dst), a[g.vectorsAt:], b[g.vectorsAt:], g.vectors, g.steps, share)
		}
	}
}

// newGroup quantises tracks that all have the given times, and prepares their lanes of base.
func newGroup(times []float32, tracks []Track, base []block) group {
	g := group{times: slices.Clone(times), rate: evenRate(times), step: tracks[0].Interpolation == Step}
	slices.SortFunc(tracks, func(a, b Track) int { return cmp.Compare(a.frameOrder(), b.frameOrder()) })
	for i := range tracks {
		g.stride += int32(tracks[i].width())
	}
	g.keys = make([]int16, len(times)*int(g.stride)+len(window{}))
	for offset := 0; len(tracks) > 0; {
		s, first := newStrip(tracks[0].row()), &tracks[0]
		for n := 0; n < len(tracks) && tracks[n].row() == first.row(); n++ {
			s.add(tracks[n].Joint % lanes)
		}
		count := int(s.count)
		if first.Channel == Rotation {
			g.rotations = append(g.rotations, s)
			g.vectorsAt += int32(4 * count)
			for i := range count {
				g.packRotation(&tracks[i], g.keys[offset+i:], count, base)
			}
		} else {
			g.vectors = append(g.vectors, s)
			g.steps = append(g.steps, row{}, row{}, row{})
			for i := range count {
				g.packVector(&tracks[i], g.keys[offset+i:], count, base)
			}
		}
		offset, tracks = offset+first.width()*count, tracks[count:]
	}
	return g
}

func (t *Track) row() int { return t.Joint/lanes*blockRows + t.Channel.firstRow() }

// frameOrder sorts rotations first, then by strip, then by lane.
func (t *Track) frameOrder() int64 {
	order := int64(t.row())*lanes + int64(t.Joint%lanes)
	if t.Channel != Rotation {
		order += 1 << 40
	}
	return order
}

// packRotation gives each key the sign that is nearer the one before, so that
// sampling need not test for it.
func (g *group) packRotation(t *Track, keys []int16, count int, base []block) {
	setValue(base, t.Joint, Rotation, []float32{0, 0, 0, 0})
	var previous [4]float32
	for key := range t.Times {
		q := [4]float32(t.value(key, 4))
		normalize(q[:])
		cos := dot4(q[:], previous[:])
		g.far = g.far || key > 0 && !g.step && math.Abs(cos) < nearDot
		for i := range q {
			if cos < 0 {
				q[i] = -q[i]
			}
			keys[key*int(g.stride)+i*count] = int16(math.Round(float64(q[i]) * keyMax))
		}
		previous = q
	}
}

func (g *group) packVector(t *Track, keys []int16, count int, base []block) {
	var middle [3]float32
	for i := range middle {
		lo, hi := t.extent(i)
		middle[i] = lo/2 + hi/2
		step := max(float64(hi)-float64(middle[i]), float64(middle[i])-float64(lo)) / keyMax
		if step == 0 {
			continue
		}
		g.steps[len(g.steps)-3+i][t.Joint%lanes] = float32(step / laneScale)
		for key := range t.Times {
			offset := float64(t.Values[3*key+i]) - float64(middle[i])
			keys[key*int(g.stride)+i*count] = int16(math.Round(offset / step))
		}
	}
	setValue(base, t.Joint, t.Channel, middle[:])
}

// unpack appends the group's tracks, as they were apart from rounding.
func (g *group) unpack(tracks []Track, base []block) []Track {
	offset := 0
	for n, s := range slices.Concat(g.rotations, g.vectors) {
		channel, width := Rotation, 4
		if first := s.row % blockRows; first == translationRow {
			channel, width = Translation, 3
		} else if first == scaleRow {
			channel, width = Scale, 3
		}
		for k, lane := range s.lane[:s.count] {
			t := Track{Joint: int(s.row/blockRows)*lanes + int(lane), Channel: channel, Times: g.times}
			if g.step {
				t.Interpolation = Step
			}
			for key := range g.times {
				for i := range width {
					v := float32(g.keys[key*int(g.stride)+offset+i*int(s.count)+k])
					if channel == Rotation {
						v /= keyMax
					} else {
						v = v*laneScale*g.steps[3*(n-len(g.rotations))+i][lane] + rows(base)[int(s.row)+i][lane]
					}
					t.Values = append(t.Values, v)
				}
			}
			tracks = append(tracks, t)
		}
		offset += width * int(s.count)
	}
	return tracks
}

func keysIn(strips []strip) (count int) {
	for i := range strips {
		count += int(strips[i].count)
	}
	return count
}
