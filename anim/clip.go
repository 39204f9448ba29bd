package anim

import (
	"math"
	"unsafe"
)

// A Clip is an animation of one skeleton, built for sampling.
type Clip struct {
	skeleton *Skeleton
	// base is the pose that groups add to. It holds the constant tracks, the rest
	// pose where there is no track, and the middle of each quantised range.
	base    []block
	copies  []uint32 // the first of every three rows of base that the first group does not write
	groups  []group
	curves  []curve
	weights []float32 // constant morph weights

	name      string
	duration  float32
	tolerance float32
	constants []constant
}

// A curve is a track that stays out of the hot loop, in full precision: a
// spline, morph weights, or a range too wide for 16 bits.
type curve struct {
	Track
	rate float32 // as for locate
}

// A constant names a track whose one value is in base or weights.
type constant struct {
	joint   int32
	channel Channel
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
	vector := dst.vector()
	if !vector {
		copy(dst.blocks, c.base)
	} else if len(c.copies) > 0 && dst.constantsOf != c {
		copyTriplesVector(&dst.blocks[0], &c.base[0], &c.copies[0], len(c.copies))
	}
	if len(c.groups) > 1 { // later groups add to what the copy left, so it is needed every time
		dst.constantsOf = nil
	} else if dst.constantsOf != c {
		dst.constantsOf = c
	}
	base := c.base
	for i := range c.groups {
		c.groups[i].sample(dst.blocks, base, t, vector)
		base = dst.blocks
	}
	if len(c.curves)+len(c.weights) > 0 {
		c.sampleCurves(dst, t)
	}
}

func (c *Clip) sampleCurves(dst *Pose, t float32) {
	copy(dst.weights, c.weights)
	for i := range c.curves {
		curve := &c.curves[i]
		key, share := locate(curve.Times, curve.rate, t)
		if curve.Channel == Weights {
			curve.interpolate(dst.Weights(curve.Joint), key, share)
			continue
		}
		var buffer [4]float32
		value := buffer[:3]
		if curve.Channel == Rotation {
			value = buffer[:]
		}
		curve.interpolate(value, key, share)
		setValue(dst.blocks, curve.Joint, curve.Channel, value)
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
	s := ClipStats{Constant: len(c.constants), Tracks: len(c.constants) + len(c.curves)}
	s.Bytes = int(unsafe.Sizeof(*c)) + size(c.base) + size(c.copies) + size(c.groups) + size(c.curves) +
		size(c.weights) + size(c.constants)
	for i := range c.groups {
		g := &c.groups[i]
		s.Bytes += size(g.times) + size(g.keys) + size(g.rotations) + size(g.vectors) + size(g.steps)
		s.Tracks += keysIn(g.rotations) + keysIn(g.vectors)
	}
	for i := range c.curves {
		s.Bytes += size(c.curves[i].Times) + size(c.curves[i].Values)
	}
	return s
}

func size[E any](s []E) int { return cap(s) * int(unsafe.Sizeof(s[0])) }
