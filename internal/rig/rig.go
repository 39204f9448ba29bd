// Package rig builds a model's rigs and poses them: schedules and mixes of clips, root motion, visibility tracks and
// skinning palettes. It knows nothing of scenes, so a pose depends only on a [Player] and a time.
package rig

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/model"
)

// A Rig is a piece of a model that is posed as one. A mechanism is posed as the
// scene advances, and each of its parts gets its own transform and bounds. A character
// is posed only when it is seen; until then its parts share bounds that hold for a whole clip.
type Rig struct {
	Skeleton       *anim.Skeleton
	clips          map[int32]*rigClip // those that move it
	Parts          []part
	places         []geom.Affine
	FirstPart      int               // among the model's
	HasAttachments bool              // it carries a light or a camera
	Visibility     []visibilityTrack // parents first
	Flips          bool              // one of its parts does

	boxes       []geom.Box // what each joint carries
	restBounds  geom.Box
	blendBounds lazyBox

	Character   bool
	Skin        *anim.Skin
	Morphs      []morph
	bindStretch float32 // the most by which the skin enlarges a mesh
}

// Posable reports whether clips or a program can move its joints.
func (r *Rig) Posable() bool { return r.Skeleton != nil }

// PartFlags say how a part is placed.
type PartFlags uint8

// The flags.
const (
	PartMirrored PartFlags = 1 << iota
	PartPosed              // by its character's palette
	PartSkinned            // by several matrices of that
)

// A part is one mesh on a rig.
type part struct {
	Mesh    int32
	Node    int32
	joint   int32
	Place   int32 // in a character, its first palette entry; otherwise an index into places, or -1
	Flags   PartFlags
	Stretch float32 // in a character, the most by which its matrices enlarge it
	Track   TrackNumber
	flips   bool // in a character: a clip may mirror its joint
}

// Mirrored returns PartMirrored if a character's part is so within its model. If it flips, that needs the joints.
func (p *part) Mirrored(joints []geom.Affine, root *geom.Affine) PartFlags {
	if p.flips && joints[p.joint].Mirrors() != root.Mirrors() {
		return ^p.Flags & PartMirrored
	}
	return p.Flags & PartMirrored
}

// A morph copies some of a joint's weights into the palette.
type morph struct {
	Joint, count, entry int
	ranges              []mgl32.Vec2 // that the clips give each weight
	reaches             []float32    // the most that each target moves a vertex
}

type rigClip struct {
	*anim.Clip
	bounds lazyBox
}

// A lazyBox is computed on first use, since most of a character's clips are never played.
type lazyBox struct {
	once sync.Once
	box  geom.Box
}

// narrow drops from a playback what does not affect the rig, so that equal results mean equal poses.
func (r *Rig) narrow(p Playback) Playback {
	for _, m := range [2]*moment{&p.now, &p.before} {
		if r.clips[m.clip] == nil {
			*m = moment{clip: model.RestPose}
		}
		if p.share == 0 {
			break
		}
	}
	if p.now == p.before {
		p.before, p.share = moment{}, 0
	}
	return p
}

// Pose writes the local pose to scratch.Pose.
func (r *Rig) Pose(p *Playback, scratch *Scratch) {
	switch {
	case p.Blend != nil && p.Blend.Kept:
		scratch.Pose.CopyFrom(&p.Blend.Pose)
	case p.Blend != nil:
		r.mix(p.Blend.terms, scratch)
	case p.share == 0:
		r.sample(&scratch.Pose, p.now)
	default:
		r.sample(&scratch.Pose, p.now)
		r.sample(&scratch.Fading, p.before)
		scratch.Pose.Blend(&scratch.Pose, &scratch.Fading, p.share, nil)
	}
}

func (r *Rig) sample(dst *anim.Pose, m moment) {
	if m.clip == model.RestPose {
		r.Skeleton.Rest(dst)
	} else {
		r.clips[m.clip].Sample(dst, m.time)
	}
}

// Matrices returns each joint's world matrix, in scratch.
func (r *Rig) Matrices(p *Playback, root *geom.Affine, scratch *Scratch) []geom.Affine {
	r.Pose(p, scratch)
	scratch.Matrices = slices.Grow(scratch.Matrices[:0], r.Skeleton.Len())[:r.Skeleton.Len()]
	scratch.Pose.Matrices(scratch.Matrices, root)
	return scratch.Matrices
}

// Palette writes a character's matrices and morph weights.
func (r *Rig) Palette(dst []geom.Affine, p *Playback, scratch *Scratch) {
	r.Pose(p, scratch)
	scratch.Pose.Skin(dst, r.Skin)
	for _, m := range r.Morphs {
		for i, weight := range scratch.Pose.Weights(m.Joint)[:m.count] {
			dst[m.entry+i/WeightsPerMatrix][i%WeightsPerMatrix] = weight
		}
	}
}

// Bounds returns a model-space box that holds the rig throughout a clip, a cross-fade or a mix.
func (r *Rig) Bounds(p *Playback) *geom.Box {
	switch {
	case p.Blend != nil && p.Blend.Kept:
		return &p.Blend.bounds
	case p.share > 0 || p.Blend != nil:
		r.blendBounds.once.Do(func() {
			var clips []*anim.Clip
			for _, c := range r.clips {
				clips = append(clips, c.Clip)
			}
			r.blendBounds.box = r.Skeleton.BlendBounds(r.boxes, clips...)
		})
		return &r.blendBounds.box
	case p.now.clip == model.RestPose:
		return &r.restBounds
	default:
		c := r.clips[p.now.clip]
		c.bounds.once.Do(func() { c.bounds.box = c.Bounds(r.boxes) })
		return &c.bounds.box
	}
}

// envelope returns a model-space box that holds the rig throughout an animation.
func (r *Rig) envelope(a *schedule, m *Model) geom.Box {
	box := geom.EmptyBox()
	for _, cue := range a.Cues {
		clip, _ := m.resolve(cue.Clip)
		box.Add(r.Bounds(new(r.narrow(Playback{now: moment{clip: clip}}))))
		if cue.Fade > 0 {
			box.Add(r.Bounds(&Playback{share: 1}))
		}
	}
	return box
}

// Transform returns that of a mechanism's part, given the joints'. It may use spare for the result.
func (r *Rig) Transform(p *part, joints []geom.Affine, spare *geom.Affine) *geom.Affine {
	if p.Place < 0 {
		return &joints[p.joint]
	}
	*spare = joints[p.joint].Mul(r.places[p.Place])
	return spare
}
