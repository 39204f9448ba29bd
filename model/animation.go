package model

import "github.com/shadowpass/shadowpass/anim"

// Clip numbers with a special meaning.
const (
	// AllClips plays all of a model's clips on one timeline, as long as the longest.
	// Where two animate the same thing, the first wins.
	AllClips = -1
	// RestPose plays none.
	RestPose = -2
)

// An Animation is a schedule of clips. The zero value shows the rest pose.
type Animation struct {
	Cues   []Cue   // in order of time
	Period float64 // seconds after which the schedule repeats; 0 is never
	// The schedule's clock reads Offset + Speed × the scene's time, or just Offset if
	// Paused. Speed may be negative, and 0 means 1.
	Offset, Speed float64
	Paused        bool
}

// A Cue starts a clip. With no period, the first cue also covers the time before it, and does not fade in.
type Cue struct {
	Clip  int
	At    float64 // seconds on the schedule's clock
	Fade  float64 // seconds to cross-fade from the cue before; it ends early at the next cue
	Start float64 // seconds into the clip at which it starts; to play it once backwards, its duration
	Speed float64 // 0 means 1
	Once  bool    // holds the last pose instead of looping
}

// A Mix is what an actor is to play: clips that are blended by weight, and layers on top of those.
type Mix struct {
	// Clips keep in step: each is always the same share of the way through, so a walk and a run put a foot down
	// together. With none, the actor keeps the clips that it has.
	Clips  []ClipWeight
	Layers []Layer // applied in the order in which they began
	Speed  float64 // of the clips; it may be negative. 0 means 1, or with no Clips, as it was.
	Once   bool    // the clips hold their last pose instead of looping
	// Restart begins the clips from the start. Otherwise, if one of them is showing, they all go on from there.
	// It also begins any Once layer again.
	Restart bool
}

// A ClipWeight is a clip and its weight. Only the ratios of the weights count.
type ClipWeight struct {
	Clip   int
	Weight float32
}

// A Layer is a clip that plays over the others, at its own pace, from when it first appears in a [Mix].
type Layer struct {
	Clip   int
	Weight float32    // from 0 to 1
	Mask   *JointMask // the joints that it moves; nil for all
	// Additive adds the clip's change since its start to the pose, in place of blending towards it.
	Additive bool
	Once     bool // it holds its last pose instead of looping
}

// A JointMask is some joints of one model, for a [Layer]. Get one from the model's Mask method.
type JointMask map[*anim.Skeleton]*anim.Mask
