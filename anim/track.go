package anim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Channel is the part of a joint that a track animates.
type Channel uint8

// The channels, with the numbers in one value.
const (
	Translation Channel = iota // x, y, z
	Rotation                   // a quaternion: x, y, z, w
	Scale                      // x, y, z
	Weights                    // one for each of the joint's morph weights
)

// firstRow returns where a channel other than Weights starts in a block.
func (c Channel) firstRow() int { return [...]int{translationRow, rotationRow, scaleRow}[c] }

// An Interpolation says how a track gets from one key to the next, as in glTF.
type Interpolation uint8

// The interpolations.
const (
	Linear      Interpolation = iota // spherical for rotations, by the shorter arc
	Step                             // a key holds from its own time until the next key's
	CubicSpline                      // each key is three values: in-tangent, value, out-tangent
)

// A Track is the keys of one channel of one joint. Before its first key and
// after its last it holds their values. With no keys it is ignored.
type Track struct {
	Joint         int
	Channel       Channel
	Interpolation Interpolation
	Times         []float32 // seconds, never decreasing; two equal times make a jump
	Values        []float32
}

// Check reports what is wrong with a track for a joint with so many morph weights.
func (t *Track) Check(morphWeights int) error {
	if t.Channel > Weights || t.Interpolation > CubicSpline {
		return errors.New("unknown channel or interpolation")
	}
	want := len(t.Times) * [...]int{3, 4, 3, morphWeights}[t.Channel]
	if t.Interpolation == CubicSpline {
		want *= 3
	}
	switch {
	case len(t.Values) != want:
		return fmt.Errorf("%d keys need %d numbers, not %d", len(t.Times), want, len(t.Values))
	case !finite(t.Times) || !finite(t.Values):
		return errors.New("a key is NaN or infinite")
	case !slices.IsSorted(t.Times):
		return errors.New("the key times go backwards")
	}
	return nil
}

// width returns the numbers in one value.
func (t *Track) width() int {
	if t.Interpolation == CubicSpline {
		return len(t.Values) / len(t.Times) / 3
	}
	return len(t.Values) / len(t.Times)
}

func (t *Track) value(key, width int) []float32 {
	if t.Interpolation == CubicSpline {
		key = 3*key + 1
	}
	return t.Values[key*width:][:width]
}

// Sample writes the value at a time to dst, which must be as long as one. The track must have a key, and
// pass [Track.Check]. It is for a track here and there; a [Clip] is far faster.
func (t *Track) Sample(dst []float32, time float32) {
	key, share := locate(t.Times, 0, time)
	t.interpolate(dst, key, share)
}

// interpolate writes the value a share of the way from a key to the next.
func (t *Track) interpolate(dst []float32, key int, s float32) {
	n := len(dst)
	a := t.value(key, n)
	switch {
	case s == 0 || t.Interpolation == Step:
		copy(dst, a)
	case t.Interpolation == CubicSpline:
		span, v := t.Times[key+1]-t.Times[key], t.Values[(3*key+1)*n:] // value, out, in, value
		to := s * s * (3 - 2*s)
		out, in := span*s*(s-1)*(s-1), span*s*s*(s-1)
		for i := range dst {
			dst[i] = (1-to)*v[i] + out*v[n+i] + in*v[2*n+i] + to*v[3*n+i]
		}
	case t.Channel == Rotation:
		slerp(dst, a, t.value(key+1, n), float64(s))
	default:
		for i, b := range t.value(key+1, n) {
			dst[i] = a[i] + (b-a[i])*s
		}
	}
	if t.Channel == Rotation {
		normalize(dst)
	}
}

// extent returns the least and greatest that component i can be. For a spline
// those are of its Bézier control points.
func (t *Track) extent(i int) (lo, hi float32) {
	lo, hi = math.MaxFloat32, -math.MaxFloat32
	n := t.width()
	for key := range t.Times {
		v := t.value(key, n)[i]
		lo, hi = min(lo, v), max(hi, v)
		if t.Interpolation == CubicSpline && key > 0 {
			third, p := (t.Times[key]-t.Times[key-1])/3, t.Values[(3*key-2)*n+i:]
			out, in := p[0]+third*p[n], v-third*p[2*n]
			lo, hi = min(lo, out, in), max(hi, out, in)
		}
	}
	return lo, hi
}

// locate returns the last key at or before a time, or key 0, and how far the time is
// towards the next. For evenly spaced keys, rate is the keys per second; otherwise 0.
func locate(times []float32, rate, time float32) (key int, share float32) {
	last := len(times) - 1
	if !(time >= times[0]) {
		return 0, 0
	}
	if time >= times[last] {
		return last, 0
	}
	if rate > 0 {
		// The guess is checked against the times themselves, so that steps are exact.
		key = min(int((time-times[0])*rate), last-1)
		for time < times[key] {
			key--
		}
		for time >= times[key+1] {
			key++
		}
	} else {
		for n := last; n > 1; n -= n / 2 {
			if times[key+n/2] <= time {
				key += n / 2
			}
		}
	}
	return key, (time - times[key]) / (times[key+1] - times[key])
}

// evenRate returns the keys per second if no key is half a step from even spacing, and else 0.
func evenRate(times []float32) float32 {
	rate := float32(len(times)-1) / (times[len(times)-1] - times[0])
	for key, time := range times {
		if !(math.Abs(float64((time-times[0])*rate)-float64(key)) < 0.5) {
			return 0
		}
	}
	return rate
}

func dot4(a, b []float32) float64 {
	return float64(a[0])*float64(b[0]) + float64(a[1])*float64(b[1]) + float64(a[2])*float64(b[2]) +
		float64(a[3])*float64(b[3])
}

// normalize makes a quaternion of unit length, and the identity of zero.
func normalize(q []float32) {
	length := math.Sqrt(dot4(q, q))
	if length == 0 {
		q[3], length = 1, 1
	}
	for i := range 4 {
		q[i] = float32(float64(q[i]) / length)
	}
}

// slerp leaves the length of dst to the caller.
func slerp(dst, a, b []float32, share float64) {
	from, to := [4]float32(a), [4]float32(b)
	normalize(from[:])
	normalize(to[:])
	cos := dot4(from[:], to[:])
	wa, wb := 1-share, share
	if angle := math.Acos(min(math.Abs(cos), 1)); angle > 1e-3 {
		wa, wb = math.Sin(wa*angle), math.Sin(wb*angle)
	}
	for i := range 4 {
		dst[i] = float32(wa*float64(from[i]) + math.Copysign(wb, cos)*float64(to[i]))
	}
}

// Translates reports whether a track moves its joint from place to place.
func (t *Track) Translates() bool {
	if t.Channel != Translation || len(t.Times) < 2 {
		return false
	}
	var first, v mgl32.Vec3
	t.Sample(first[:], t.Times[0])
	return slices.ContainsFunc(t.Times, func(time float32) bool {
		t.Sample(v[:], time)
		return v.Sub(first).Len() > 1e-4*(1+first.Len()) // which is more than exporters' noise
	})
}
