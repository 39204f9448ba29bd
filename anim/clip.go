package anim

import (
	"math"
	"math/bits"
	"unsafe"
)

// A Clip is an animation of one skeleton, built for sampling.
type Clip struct {
	skeleton *Skeleton
	patterns *[6561]pattern
	// overrides are where its constant tracks differ from the rest pose, which all of a skeleton's clips share.
	overrides []override
	groups    []group
	curves    []curve
	weights   []float32 // constant morph weights

	name      string
	duration  float32
	tolerance float32
	constants []uint8 // by joint: a bit for each channel that has a constant track
}

// A curve is a track that stays out of the hot loop, in full precision: a
// spline, morph weights, or a range too wide for 16 bits.
type curve struct {
	Track
	rate float32 // as for locate
}

// An override is one row of a pose, and its place among all those of the blocks.
type override struct {
	values row
	at     uint32
}

// Name returns the name that the clip was built with.
func (c *Clip) Name() string { return c.name }

// Duration returns the length of the clip in seconds.
func (c *Clip) Duration() float32 { return c.duration }

// Skeleton returns the skeleton that the clip animates.
func (c *Clip) Skeleton() *Skeleton { return c.skeleton }

// Loop maps any time, negative ones included, to the same moment of the clip's
// first repeat. It returns 0 for NaN, an infinity or a clip of no length.
func (c *Clip) Loop(t float64) float32 {
	length := float64(c.duration)
	t -= math.Floor(t/length) * length
	if t > 0 && t < length {
		return float32(t)
	}
	return 0
}

// Sample writes the clip's local pose at t seconds into dst, clamping t to the clip;
// NaN counts as the start. Times may come in any order. It does not allocate once dst
// has held the skeleton, and any number of goroutines may sample one Clip at once.
func (c *Clip) Sample(dst *Pose, t float32) {
	if dst.skeleton != c.skeleton {
		dst.bind(c.skeleton)
	}
	if dst.constantsOf != c {
		dst.constantsOf = c
		copy(dst.blocks, c.skeleton.rest)
		all := rows(dst.blocks)
		for i := range c.overrides {
			all[c.overrides[i].at] = c.overrides[i].values
		}
	}
	for i := range c.groups {
		c.groups[i].sample(dst.blocks, c.patterns, t, dst.vector())
	}
	if len(c.curves)+len(c.weights) > 0 {
		c.sampleCurves(dst, t)
	}
}

func (c *Clip) sampleCurves(dst *Pose, t float32) {
	copy(dst.weights, c.weights)
	for i := range c.curves {
		curve := &c.curves[i]
		if curve.Channel == Weights {
			key, share := locate(curve.Times, curve.rate, t)
			curve.interpolate(dst.Weights(curve.Joint), key, share)
		} else {
			curve.sample(dst.blocks, curve.Joint, t)
		}
	}
}

// sample sets a lane of some blocks, counted through them all, unless the curve is of morph weights.
func (c *curve) sample(dst []block, lane int, t float32) {
	var buffer [4]float32
	if c.Channel != Weights {
		key, share := locate(c.Times, c.rate, t)
		c.interpolate(buffer[:c.width()], key, share)
		setValue(dst, lane, c.Channel, buffer[:c.width()])
	}
}

func setValue(blocks []block, joint int, channel Channel, value []float32) {
	rows := blocks[joint/lanes][channel.firstRow():]
	for i, v := range value {
		rows[i][joint%lanes] = v
	}
}

// ClipStats describes how a clip is stored.
type ClipStats struct {
	Bytes    int // of memory, without the skeleton
	Tracks   int
	Constant int // tracks that are stored as one value
}

// Stats describes how the clip is stored.
func (c *Clip) Stats() ClipStats {
	var s ClipStats
	for _, channels := range c.constants {
		s.Constant += bits.OnesCount8(channels)
	}
	s.Tracks = s.Constant + len(c.curves)
	s.Bytes = int(unsafe.Sizeof(*c)) + size(c.overrides) + size(c.groups) + size(c.curves) + size(c.weights) +
		size(c.constants)
	for i := range c.groups {
		g := &c.groups[i]
		s.Bytes += size(g.times) + size(g.keys) + size(g.rotations) + size(g.vectors) + size(g.quatRanges) +
			size(g.vectorRanges) + size(g.ticks)
		g.eachTrack(new([4]scalar), func(int, Channel, []scalar) { s.Tracks++ })
	}
	for i := range c.curves {
		s.Bytes += size(c.curves[i].Times) + size(c.curves[i].Values)
	}
	return s
}

func size[E any](s []E) int { return cap(s) * int(unsafe.Sizeof(s[0])) }
