package scene

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A rig is a piece of a model that is posed as one. A mechanism is posed as the
// scene advances, and each of its parts gets its own transform and bounds. A character
// is posed only when it is seen; until then its parts share bounds that hold for a whole clip.
type rig struct {
	skeleton       *anim.Skeleton
	clips          map[int32]*rigClip // those that move it
	parts          []part
	places         []geom.Affine
	firstPart      int               // among the model's
	hasAttachments bool              // it carries a light or a camera
	visibility     []visibilityTrack // parents first
	flips          bool              // one of its parts does

	boxes       []geom.Box // what each joint carries
	restBounds  geom.Box
	blendBounds lazyBox

	character   bool
	skin        *anim.Skin
	morphs      []morph
	bindStretch float32 // the most by which the skin enlarges a mesh
}

// A part is one mesh on a rig.
type part struct {
	mesh    int32
	node    int32
	joint   int32
	place   int32 // in a character, its first palette entry; otherwise an index into places, or -1
	flags   world.Key
	stretch float32 // in a character, the most by which its matrices enlarge it
	track   trackNumber
	flips   bool // in a character: a clip may mirror its joint
}

// mirrored returns world.Mirrored if a character's part is so within its model. If it flips, that needs the joints.
func (p *part) mirrored(joints []geom.Affine, root *geom.Affine) world.Key {
	if p.flips && joints[p.joint].Mirrors() != root.Mirrors() {
		return ^p.flags & world.Mirrored
	}
	return p.flags & world.Mirrored
}

// A morph copies some of a joint's weights into the palette.
type morph struct {
	joint, count, entry int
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
func (r *rig) narrow(p playback) playback {
	for _, m := range [2]*moment{&p.now, &p.before} {
		if r.clips[m.clip] == nil {
			*m = moment{clip: RestPose}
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

// pose writes the local pose to scratch.Pose.
func (r *rig) pose(p *playback, scratch *world.Scratch) {
	switch {
	case p.blend != nil && p.blend.kept:
		scratch.Pose.CopyFrom(&p.blend.pose)
	case p.blend != nil:
		r.mix(p.blend.terms, scratch)
	case p.share == 0:
		r.sample(&scratch.Pose, p.now)
	default:
		r.sample(&scratch.Pose, p.now)
		r.sample(&scratch.Fading, p.before)
		scratch.Pose.Blend(&scratch.Pose, &scratch.Fading, p.share, nil)
	}
}

func (r *rig) sample(dst *anim.Pose, m moment) {
	if m.clip == RestPose {
		r.skeleton.Rest(dst)
	} else {
		r.clips[m.clip].Sample(dst, m.time)
	}
}

// matrices returns each joint's world matrix, in scratch.
func (r *rig) matrices(p *playback, root *geom.Affine, scratch *world.Scratch) []geom.Affine {
	r.pose(p, scratch)
	scratch.Matrices = slices.Grow(scratch.Matrices[:0], r.skeleton.Len())[:r.skeleton.Len()]
	scratch.Pose.Matrices(scratch.Matrices, root)
	return scratch.Matrices
}

// palette writes a character's matrices and morph weights.
func (r *rig) palette(dst []geom.Affine, p *playback, scratch *world.Scratch) {
	r.pose(p, scratch)
	scratch.Pose.Skin(dst, r.skin)
	for _, m := range r.morphs {
		for i, weight := range scratch.Pose.Weights(m.joint)[:m.count] {
			dst[m.entry+i/world.WeightsPerMatrix][i%world.WeightsPerMatrix] = weight
		}
	}
}

// bounds returns a model-space box that holds the rig throughout a clip, a cross-fade or a mix.
func (r *rig) bounds(p *playback) *geom.Box {
	switch {
	case p.blend != nil && p.blend.kept:
		return &p.blend.bounds
	case p.share > 0 || p.blend != nil:
		r.blendBounds.once.Do(func() {
			var clips []*anim.Clip
			for _, c := range r.clips {
				clips = append(clips, c.Clip)
			}
			r.blendBounds.box = r.skeleton.BlendBounds(r.boxes, clips...)
		})
		return &r.blendBounds.box
	case p.now.clip == RestPose:
		return &r.restBounds
	default:
		c := r.clips[p.now.clip]
		c.bounds.once.Do(func() { c.bounds.box = c.Bounds(r.boxes) })
		return &c.bounds.box
	}
}

// envelope returns a model-space box that holds the rig throughout an animation.
func (r *rig) envelope(a *Animation, m *Model) geom.Box {
	box := geom.EmptyBox()
	for _, cue := range a.Cues {
		clip, _ := m.resolve(cue.Clip)
		box.Add(r.bounds(new(r.narrow(playback{now: moment{clip: clip}}))))
		if cue.Fade > 0 {
			box.Add(r.bounds(&playback{share: 1}))
		}
	}
	return box
}

// transform returns that of a mechanism's part, given the joints'. It may use spare for the result.
func (r *rig) transform(p *part, joints []geom.Affine, spare *geom.Affine) *geom.Affine {
	if p.place < 0 {
		return &joints[p.joint]
	}
	*spare = joints[p.joint].Mul(r.places[p.place])
	return spare
}
