package anim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// A ClipSpec describes a clip to build.
type ClipSpec struct {
	Name string
	// Tracks may be in any order. Of two for one channel of a joint, the first counts.
	Tracks []Track
	// Duration is in seconds. It is raised to the time of the last key.
	Duration float32
	// Tolerance is how far storage may move a translation, in the skeleton's model
	// space. A track that 16 bits cannot hold that closely keeps 32. The default is 0.0001.
	Tolerance float32
	// Boxes, if set, has for each joint a box round the skin that it carries, as for [Clip.Bounds]. The clip is then
	// made smaller: each track gets only the bits that keep that skin within 0.5 mm for each metre of the figure's
	// height, and within any Tolerance that is given.
	Boxes []geom.Box
}

const (
	defaultTolerance = 1e-4
	scaleTolerance   = 1e-4
	// A track is constant if it varies by less than this share of its size, which for a
	// rotation is about 0.001°. That is above the noise that exporters leave.
	constantShare = 1e-5
	// Tracks are resampled to common times, which is exact and samples fastest, if that
	// multiplies the keys by no more than mergeGrowth or leaves no more than mergeSmall.
	mergeGrowth, mergeSmall = 3, 4096
)

// NewClip builds a clip for a skeleton. It keeps no reference to the spec's slices.
func NewClip(s *Skeleton, spec ClipSpec) (*Clip, error) {
	if !finite([]float32{spec.Duration, spec.Tolerance}) || spec.Tolerance < 0 {
		return nil, errors.New("a clip's duration and tolerance must be finite, and the tolerance not negative")
	}
	if len(spec.Boxes) != 0 && len(spec.Boxes) != s.Len() {
		return nil, fmt.Errorf("there are %d boxes for %d joints", len(spec.Boxes), s.Len())
	}
	for i := range spec.Tracks {
		t := &spec.Tracks[i]
		if t.Joint < 0 || t.Joint >= s.Len() {
			return nil, fmt.Errorf("track %d: joint %d does not exist", i, t.Joint)
		}
		if err := t.Check(len(s.joints[t.Joint].Weights)); err != nil {
			return nil, fmt.Errorf("track %d: %w", i, err)
		}
	}
	return build(s, spec), nil
}

func build(s *Skeleton, spec ClipSpec) *Clip {
	c := &Clip{
		skeleton:  s,
		name:      spec.Name,
		patterns:  allPatterns(),
		constants: make([]uint8, s.Len()),
		weights:   slices.Clone(s.weights),
		duration:  max(spec.Duration, 0),
		tolerance: cmp.Or(spec.Tolerance, defaultTolerance),
	}
	parentScale, extent := s.restScales()
	var linear, stepped []Track
	base := rows(slices.Clone(s.rest))
	seen := make([][Weights + 1]bool, s.Len())
	for _, t := range spec.Tracks {
		if len(t.Values) == 0 || seen[t.Joint][t.Channel] {
			continue
		}
		seen[t.Joint][t.Channel] = true
		c.duration = max(c.duration, t.Times[len(t.Times)-1])

		spread, size := t.spread()
		noise, tolerance := constantShare*size, float32(scaleTolerance)
		if t.Channel == Translation {
			tolerance = c.tolerance / parentScale[t.Joint]
			noise = min(tolerance, max(noise, constantShare*extent/parentScale[t.Joint]))
		}
		switch {
		case spread <= noise:
			c.addConstant(base, &t, noise/8)
		case t.Interpolation == CubicSpline, t.Channel == Weights, t.Channel != Rotation &&
			spread > 4*math.MaxInt16*tolerance:
			t.Times, t.Values = slices.Clone(t.Times), slices.Clone(t.Values)
			c.curves = append(c.curves, curve{t, evenRate(t.Times)})
		case t.Interpolation == Step:
			stepped = append(stepped, t)
		default:
			linear = append(linear, t)
		}
	}
	for i, rest := range rows(s.rest) {
		if base[i] != rest {
			c.overrides = append(c.overrides, override{base[i], uint32(i)})
		}
	}
	c.overrides = exactly(c.overrides)
	sets := slices.Concat(shareTimes(linear), shareTimes(stepped))
	quantize := func(allowed allowance) *Clip {
		form := *c
		form.groups = make([]group, len(sets))
		for i, tracks := range sets {
			form.groups[i] = newGroup(tracks[0].Times, tracks, allowed)
		}
		return &form
	}
	exact := quantize(func(*Track, float32, float32) float32 { return 0 })
	if len(spec.Boxes) == 0 || len(sets) == 0 {
		return exact
	}
	return compress(exact, spec.Boxes, spec.Tolerance, quantize)
}

// restScales returns how much each joint's ancestors magnify its translation at
// rest, and the longest translation so magnified.
func (s *Skeleton) restScales() (parentScale []float32, extent float32) {
	parentScale = make([]float32, s.Len())
	for _, i := range s.order {
		j := &s.joints[i]
		parentScale[i] = 1
		if j.Parent != NoParent {
			// A parent that is hidden at rest by a zero scale is taken to be shown at 1.
			parentScale[i] = parentScale[j.Parent] * cmp.Or(largest(s.joints[j.Parent].Rest.Scale), 1)
		}
		extent = max(extent, parentScale[i]*j.Rest.Translation.Len())
	}
	return parentScale, extent
}

func largest(v mgl32.Vec3) float32 { return max(mgl32.Abs(v[0]), mgl32.Abs(v[1]), mgl32.Abs(v[2])) }

// spread returns the most that a component varies, and the largest that one is.
func (t *Track) spread() (spread, size float32) {
	if t.Channel == Rotation && t.Interpolation != CubicSpline {
		first := t.value(0, 4)
		for key := range t.Times {
			q := t.value(key, 4)
			sign := float32(math.Copysign(1, dot4(q, first)))
			for i := range q {
				spread = max(spread, mgl32.Abs(sign*q[i]-first[i]))
			}
		}
		return spread, float32(math.Sqrt(dot4(first, first)))
	}
	for i := range t.width() {
		lo, hi := t.extent(i)
		spread, size = max(spread, hi-lo), max(size, -lo, hi)
	}
	return spread, size
}

// addConstant puts in a pose whatever of a track's one value is farther from the rest pose than some noise.
func (c *Clip) addConstant(base []row, t *Track, noise float32) {
	c.constants[t.Joint] |= 1 << t.Channel
	value := make([]float32, t.width())
	t.interpolate(value, 0, 0)
	if t.Channel == Weights {
		copy(c.weights[c.skeleton.weightAt[t.Joint]:], value)
		return
	}
	for i, v := range value {
		if row, lane := t.row()+i, t.Joint%lanes; mgl32.Abs(v-base[row][lane]) > noise {
			base[row][lane] = v
		}
	}
}

// shareTimes sorts tracks of one interpolation into sets with the same key times.
func shareTimes(tracks []Track) (sets [][]Track) {
	index := map[string]int{}
	var union []float32
	keys, jumps := 0, false
	for _, t := range tracks {
		name := unsafe.String((*byte)(unsafe.Pointer(&t.Times[0])), 4*len(t.Times))
		if _, ok := index[name]; !ok {
			index[name], sets = len(sets), append(sets, nil)
			union = append(union, t.Times...)
			jumps = jumps || hasJump(t.Times)
		}
		sets[index[name]] = append(sets[index[name]], t)
		keys += len(t.Times)
	}
	slices.Sort(union)
	union = slices.Compact(union)
	if len(sets) < 2 || jumps || len(union)*len(tracks) > max(mergeGrowth*keys, mergeSmall) {
		return sets
	}
	for i, t := range tracks {
		width := t.width()
		tracks[i].Times, tracks[i].Values = union, make([]float32, len(union)*width)
		for key, time := range union {
			t.Sample(tracks[i].value(key, width), time)
		}
	}
	return [][]Track{tracks}
}

func hasJump(times []float32) bool { return len(slices.Compact(slices.Clone(times))) < len(times) }

// tracks returns tracks that would build the clip again.
func (c *Clip) tracks() (tracks []Track) {
	for i := range c.groups {
		tracks = c.groups[i].unpack(tracks)
	}
	for i := range c.curves {
		tracks = append(tracks, c.curves[i].Track)
	}
	var base Pose
	c.Sample(&base, 0)
	for joint, channels := range c.constants {
		local := base.Local(joint)
		for channel, values := range [...][]float32{
			Translation: local.Translation[:],
			Rotation:    append(local.Rotation.V[:], local.Rotation.W),
			Scale:       local.Scale[:],
			Weights:     base.Weights(joint),
		} {
			if channels>>channel&1 != 0 {
				tracks = append(tracks, Track{Joint: joint, Channel: Channel(channel), Times: []float32{0},
					Values: values})
			}
		}
	}
	return tracks
}
