package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

const (
	// maxBoundsWork is the joints times samples past which Bounds settles for BlendBounds. That is two minutes of
	// a usual character, who by then has faced every way, so that sweeping would hardly be tighter.
	maxBoundsWork = 1 << 18
	maxHalvings   = 3
	splineSamples = 8
	roundingShare = 1e-4
)

// Bounds returns a model-space box that holds boxes[j], fixed to joint j, at every
// moment of the clip, between keys too. There is a box for each joint, and it may be
// empty. A skinned mesh stays inside if each joint's box holds the vertices that
// the joint influences. It can take a tenth of a second, so keep the result.
func (c *Clip) Bounds(boxes []geom.Box) geom.Box {
	times := c.turningPoints()
	if len(times)*c.skeleton.Len() > maxBoundsWork {
		return c.skeleton.BlendBounds(boxes, c)
	}
	n := c.skeleton.Len()
	s := sweep{
		clip:     c,
		boxes:    boxes[:n],
		bounds:   geom.EmptyBox(),
		matrices: make([]geom.Affine, n),
		reach:    make([]float32, n),
		travel:   make([]float32, n),
		times:    [2]float32{float32(math.NaN()), float32(math.NaN())},
	}
	for i := range s.poses {
		s.poses[i].Portable = true // so that the bounds are the same on every CPU
	}
	for i, t := range times {
		s.cover(times[max(i-1, 0)], t, 0)
	}
	return roundOut(s.bounds)
}

// turningPoints returns times between which every track is close to straight.
func (c *Clip) turningPoints() []float32 {
	times := []float32{0}
	add := func(keys []float32, step, spline bool) {
		jumps := step || hasJump(keys)
		for i, t := range keys {
			times = append(times, t)
			if jumps {
				times = append(times, math.Nextafter32(t, -math.MaxFloat32))
			}
			for k := 1; spline && i > 0 && k < splineSamples; k++ {
				times = append(times, t-(t-keys[i-1])*float32(k)/splineSamples)
			}
		}
	}
	for i := range c.groups {
		add(c.groups[i].times, c.groups[i].step, false)
	}
	for i := range c.curves {
		curve := &c.curves[i]
		add(curve.Times, curve.Interpolation == Step, curve.Interpolation == CubicSpline)
	}
	slices.Sort(times)
	return slices.Compact(times)
}

type sweep struct {
	clip          *Clip
	boxes         []geom.Box
	bounds        geom.Box
	poses         [2]Pose
	times         [2]float32  // of the poses
	ends          [2]geom.Box // and their bounds
	matrices      []geom.Affine
	reach, travel []float32
}

// cover adds the motion between two times: the poses at both, padded by half the
// longest path between them. It halves the interval while that is coarse.
func (s *sweep) cover(from, to float32, halvings int) {
	// One stretch mostly starts where the last ended, and it does not matter which pose is which.
	if s.times[1] == from {
		s.sample(0, to)
	} else {
		s.sample(0, from)
		s.sample(1, to)
	}
	ends := s.ends[0]
	ends.Add(&s.ends[1])
	if ends.Empty() {
		return
	}
	padded := ends.Padded(s.longestPath() / 2)
	near := ends.Padded(0.02 * largest(ends.Size()))
	if halvings < maxHalvings && !near.Contains(&padded) && !s.bounds.Contains(&padded) {
		s.cover(from, from/2+to/2, halvings+1)
		s.cover(from/2+to/2, to, halvings+1)
		return
	}
	s.bounds.Add(&padded)
}

func (s *sweep) sample(i int, t float32) {
	if s.times[i] == t {
		return
	}
	s.times[i], s.ends[i] = t, geom.EmptyBox()
	s.clip.Sample(&s.poses[i], t)
	s.poses[i].Matrices(s.matrices, nil)
	for joint := range s.boxes {
		var box geom.Box
		s.matrices[joint].Box(&box, &s.boxes[joint])
		s.ends[i].Add(&box)
	}
}

// longestPath bounds how far any point travels from one pose to the other, working
// up from the leaves. In a joint's own space, reach is the distance of the farthest
// point that it carries, and travel is the most that its descendants move one.
func (s *sweep) longestPath() (longest float32) {
	skeleton := s.clip.skeleton
	for joint := range s.boxes {
		s.reach[joint], s.travel[joint] = radius(s.boxes[joint]), 0
	}
	for _, joint := range slices.Backward(skeleton.order) {
		if s.reach[joint] < 0 {
			continue
		}
		a, b := s.poses[0].Local(int(joint)), s.poses[1].Local(int(joint))
		chord := min(a.Rotation.Sub(b.Rotation).Len(), a.Rotation.Add(b.Rotation).Len())
		angle := 4 * float32(math.Asin(float64(min(chord/2, 1))))
		scale := max(largest(a.Scale), largest(b.Scale))
		travel := a.Translation.Sub(b.Translation).Len() +
			(angle*scale+largest(a.Scale.Sub(b.Scale)))*s.reach[joint] + scale*s.travel[joint]
		if parent := skeleton.joints[joint].Parent; parent == NoParent {
			longest = max(longest, travel)
		} else {
			s.travel[parent] = max(s.travel[parent], travel)
			s.reach[parent] = max(s.reach[parent], max(a.Translation.Len(), b.Translation.Len())+scale*s.reach[joint])
		}
	}
	return longest
}

// radius returns the distance from the origin to the farthest point of a box, or -1 if it is empty.
func radius(b geom.Box) float32 {
	if b.Empty() {
		return -1
	}
	return mgl32.Vec3{max(-b.Min[0], b.Max[0]), max(-b.Min[1], b.Max[1]), max(-b.Min[2], b.Max[2])}.Len()
}

func roundOut(b geom.Box) geom.Box {
	if b.Empty() {
		return geom.EmptyBox()
	}
	return b.Padded(roundingShare * largest(b.Size()))
}

// A freedom is how far a set of clips can take one joint.
type freedom struct {
	moves       bool
	translation geom.Box
	scale       float32
}

// BlendBounds is like [Clip.Bounds], but holds for every blend of the clips and the
// rest pose, with any mask. It is wider than the union of their bounds, because an
// arm that is blended between two poses swings outside both. It panics if a clip is of another skeleton.
func (s *Skeleton) BlendBounds(boxes []geom.Box, clips ...*Clip) geom.Box {
	// While no ancestor moves, a joint's matrix is known. From the first that does,
	// its origin is within some distance of a box, and it may point anywhere.
	type whereabouts struct {
		loose           bool
		matrix          geom.Affine
		anchor          geom.Box
		distance, scale float32
	}
	free, at, bounds := s.freedoms(clips), make([]whereabouts, s.Len()), geom.EmptyBox()
	for _, joint := range s.order {
		w, f := whereabouts{matrix: geom.Identity(), scale: 1}, &free[joint]
		if parent := s.joints[joint].Parent; parent != NoParent {
			w = at[parent]
		}
		switch {
		case w.loose:
			w.distance += w.scale * radius(f.translation)
		case f.moves:
			w.loose = true
			w.matrix.Box(&w.anchor, &f.translation)
		default:
			w.matrix = w.matrix.Mul(s.joints[joint].Rest.Matrix())
		}
		w.scale *= f.scale
		at[joint] = w
		if box := boxes[joint]; !box.Empty() {
			if w.loose {
				box = w.anchor.Padded(w.distance + w.scale*radius(box))
			} else {
				w.matrix.Box(&box, &box)
			}
			bounds.Add(&box)
		}
	}
	return roundOut(bounds)
}

func (s *Skeleton) freedoms(clips []*Clip) []freedom {
	free := make([]freedom, s.Len())
	for i, j := range s.joints {
		free[i] = freedom{
			translation: geom.Box{Min: j.Rest.Translation, Max: j.Rest.Translation}, scale: largest(j.Rest.Scale),
		}
	}
	for _, c := range clips {
		if c.skeleton != s {
			panic("anim: bounding a clip of another skeleton")
		}
		for _, t := range c.tracks() {
			f := &free[t.Joint]
			f.moves = f.moves || t.Channel != Weights
			if t.Channel != Translation && t.Channel != Scale {
				continue
			}
			var span geom.Box
			for i := range 3 {
				span.Min[i], span.Max[i] = t.extent(i)
			}
			if t.Channel == Translation {
				f.translation.Add(&span)
			} else {
				f.scale = max(f.scale, largest(span.Min), largest(span.Max))
			}
		}
	}
	return free
}

// WeightRange returns the least and the greatest that the clip makes morph weight i of a joint.
func (c *Clip) WeightRange(joint, i int) (lo, hi float32) {
	for k := range c.curves {
		if curve := &c.curves[k]; curve.Joint == joint && curve.Channel == Weights {
			return curve.extent(i)
		}
	}
	weight := c.weights[int(c.skeleton.weightAt[joint])+i]
	return weight, weight
}
