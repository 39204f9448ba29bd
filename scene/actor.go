package scene

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// An Actor is a model in one place, playing an animation. Its skinned and morphed
// meshes are posed only in frames where the camera or a light sees them.
type Actor struct {
	Model     *Model
	Transform geom.Affine // zero means the identity
	Motion    Motion      // replaces Transform, if set
	Animation Animation

	NoCast, NoReceive, Movable bool // as for an Instance
	NoLights, NoCameras        bool // leaves out the model's own
	// Travels moves the actor by its clips' root motion, from where its transform or motion puts it.
	Travels bool
}

// AddActor adds an actor, with its model's lights and cameras in node order. It shows from the next advance.
func (s *Scene) AddActor(a Actor) (Handle, error) {
	return s.world.AddActor(&cmp.Or(a.Model, &Model{}).built, a.Animation, world.Placement{
		Transform: a.Transform, Motion: a.Motion, NoCast: a.NoCast, NoReceive: a.NoReceive,
		NoLights: a.NoLights, NoCameras: a.NoCameras, Travels: a.Travels, Movable: a.Movable,
	})
}

// Adjust gives a program the last word on an actor's pose, for inverse kinematics, a gaze or a ragdoll. Each advance
// calls the function once, with the pose that the clips give, and measures the result for the actor's bounds. The
// call may be on any goroutine, at once with those of other actors, so it must not use the scene. Nil ends it.
func (s *Scene) Adjust(h Handle, adjust func(t float64, pose Pose)) error {
	if adjust == nil {
		return s.world.Adjust(h, nil)
	}
	return s.world.Adjust(h, func(t float64, pose world.Pose) { adjust(t, Pose{pose}) })
}

// Fits returns an error if so many actors of a model would pass the scene's limits: 4,194,304
// mesh instances, and as many joints of characters. It lets a loader refuse before it allocates.
func (s *Scene) Fits(m *Model, count int) error { return s.world.Fits(&m.built, count) }

// Play gives an actor a new animation, in place of the whole of the old and of any mix. To go
// on smoothly from what is showing, use [Scene.FadeTo]. Root motion is then the new schedule's, counted from its
// first cue.
func (s *Scene) Play(h Handle, animation Animation) error { return s.world.Play(h, animation) }

// FadeTo cross-fades an actor, over some seconds from the time of the last advance, from whatever it is showing to
// a mix. That takes the place of its schedule until the next [Scene.Play]. Nothing jumps, even in the middle of
// another fade or at a change of speed. So a game may call it in every frame with the weights that it wants. Repeating
// a call does not prolong the fade, and it allocates only when more clips sound than ever before.
func (s *Scene) FadeTo(h Handle, to Mix, seconds float64) error {
	return s.world.FadeTo(h, to, seconds)
}

// Travel returns how far an actor's clips have carried it by the time of the last advance, in its model's space. It
// is zero unless the model was built with [ModelSpec.RootMotion]. A game that steers the actor itself turns the
// change since the frame before by the actor's heading, less any [Scene.Turn], and moves it by that.
func (s *Scene) Travel(h Handle) (mgl64.Vec3, error) {
	travel, err := s.world.Travel(h)
	return travel.By, err
}

// Turn returns by how many radians those clips have turned it about Y.
func (s *Scene) Turn(h Handle) (float64, error) {
	travel, err := s.world.Travel(h)
	return travel.Turn, err
}

// Attach fixes an instance, an actor, a light or a camera to a joint of an actor. From the next advance the thing's
// transform and motion are relative to the joint, scale included, and it is hidden whenever the actor is. If the actor
// is removed, the thing is detached.
func (s *Scene) Attach(thing, to Handle, joint int) error { return s.world.Attach(thing, to, joint) }

// Detach leaves an attached thing still, where it was at the last advance. It fails if the thing is not attached.
func (s *Scene) Detach(thing Handle) error { return s.world.Detach(thing) }

// Joint returns the world transform of one of an actor's joints, at the time of the last advance. It allows for
// any Move, Play or FadeTo since. It uses the scene's working memory, so it does not count as read-only.
func (s *Scene) Joint(h Handle, joint int) (geom.Affine, error) { return s.world.Joint(h, joint) }

// A Pose is an actor's joints while a function given to [Scene.Adjust] runs. It must not be kept. Its methods
// panic if the model has no such joint.
//
// A joint can move if a clip or a skin uses it or one above it, or if it is [Node.Movable]. The others are folded
// into the model when that is built.
type Pose struct{ pose world.Pose }

// Local returns a joint's transform in its parent's space, and whether the joint can move.
func (p Pose) Local(joint int) (t anim.Transform, movable bool) { return p.pose.Local(joint) }

// SetLocal replaces that. It returns false, and does nothing, if the joint cannot move or a number is not finite.
func (p Pose) SetLocal(joint int, t anim.Transform) bool { return p.pose.SetLocal(joint, t) }

// World returns a joint's world transform, with the changes so far.
func (p Pose) World(joint int) geom.Affine { return p.pose.World(joint) }

// Weights returns a node's morph weights, which may be changed. One that is left NaN or infinite counts as 0.
func (p Pose) Weights(joint int) []float32 { return p.pose.Weights(joint) }
