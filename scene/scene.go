// Package scene describes a world, and gives its state at any time.
//
// A [Scene] holds instances of meshes, lights, cameras and actors. An [Actor] is a placed
// [Model]: a character, or anything else with a tree of nodes and clips. Each addition
// returns a [Handle], through which a program moves, hides and removes things between frames.
//
// A game drives an actor with [Scene.FadeTo] and [Scene.Adjust], hangs things on it with [Scene.Attach], and asks what
// is in the way with [Scene.Cast].
//
// Nothing is simulated. The state is a function of the description and the time, so frames
// can be drawn in any order. A renderer advances the scene itself, on its workers; without
// one, call [Scene.Advance].
//
// Units are metres, seconds and radians, with Y up. One goroutine may use a scene at a
// time, though any number may call its read-only methods while none changes it.
package scene

import (
	"errors"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A Scene is a world. The zero value is empty and ready. It must not be copied once used.
type Scene struct {
	// Environment is the sky and the ambient light. The zero value is black.
	Environment Environment
	// Exposure multiplies the lights; 0 means 1, which suits a sun of 3 lux. For other lights,
	// set it once from [Scene.AutoExposure].
	Exposure float32
	// NominalExposure, if above 0, stands in for Exposure in [Scene.Reach]. Set it from [Scene.AutoExposure] when
	// Exposure is left out, so that a linear picture is in the lights' own units.
	NominalExposure float32
	// SunSize and LampSize, if above 0, replace the Size of every sun and of every other light.
	SunSize, LampSize float32

	instances
	time    float64
	scratch world.Scratch
	probe   blend   // for reading a joint
	caster  *caster // made by the first ray

	actors      map[uint64]*actor // by serial number
	active      activeSet
	links       map[Handle]*link // by what is attached
	characters  []*rigInstance   // nil where a number is free
	freeNumbers []uint32

	serial        uint64
	lightSources  []*source[Light]
	cameraSources []*source[Camera]
	lights        []Light
	cameras       []Camera
}

var errNotFinite = errors.New("the transform is NaN, infinite or beyond 1e18")

// A source is a light or a camera as described, on its own or on an actor.
type source[T Light | Camera] struct {
	value   T
	serial  uint64 // its actor's, if it has one
	hidden  bool
	carrier *geom.Affine // on an actor, where its joint was last put
	link    *link        // if it is attached to one
	pin     *geom.Affine // if it is held there
}

// AddLight adds a light. Lights are numbered in the order that they were added.
func (s *Scene) AddLight(l Light) (Handle, error) {
	l, err := l.Resolved()
	if err != nil {
		return Handle{}, err
	}
	h := s.newHandle(lightKind)
	s.lightSources = append(s.lightSources, &source[Light]{value: l, serial: h.serial})
	return h, nil
}

// SetLight replaces a light.
func (s *Scene) SetLight(h Handle, l Light) error {
	l, err := l.Resolved()
	if err != nil {
		return err
	}
	return replace(s.light(h), l)
}

// PinLight holds a light at a world transform from the next advance on, whatever carries or moves it. Nil lets it go
// again. It goes by the light's number, so it also serves those that came with a model or a file, and have no handle.
// The transform is copied, and no other edit moves the light while it is pinned.
func (s *Scene) PinLight(number int, at *geom.Affine) error {
	switch err := world.CheckLight(number, len(s.lightSources)); {
	case err != nil:
		return err
	case at == nil:
		s.lightSources[number].pin = nil
	case !finite(at[:]...):
		return errNotFinite
	default:
		s.lightSources[number].pin = new(*at)
	}
	return nil
}

// AddCamera adds a camera. Cameras are numbered in the order that they were added.
func (s *Scene) AddCamera(c Camera) (Handle, error) {
	c, err := c.Resolved()
	if err != nil {
		return Handle{}, err
	}
	h := s.newHandle(cameraKind)
	s.cameraSources = append(s.cameraSources, &source[Camera]{value: c, serial: h.serial})
	return h, nil
}

// SetCamera replaces a camera.
func (s *Scene) SetCamera(h Handle, c Camera) error {
	c, err := c.Resolved()
	if err != nil {
		return err
	}
	return replace(s.camera(h), c)
}

func replace[T Light | Camera](s *source[T], value T) error {
	if s == nil {
		return ErrStale
	}
	s.value = value
	return nil
}

// Move gives anything a new transform, in place of any motion. Here a zero transform is not
// the identity: it scales an instance or an actor to nothing.
func (s *Scene) Move(h Handle, to geom.Affine) error {
	if !finite(to[:]...) {
		return errNotFinite
	}
	if s.holds(h) && s.rows[h.id].linked {
		s.links[h].local = to
	} else if s.holds(h) {
		s.moveInstance(h.id, &to)
	} else if a := s.actor(h); a != nil {
		if a.Transform != to || a.Motion != nil {
			s.activate(a)
		}
		a.Transform, a.Motion = to, nil
	} else if l := s.light(h); l != nil {
		l.value.Transform, l.value.Motion = to, nil
	} else if c := s.camera(h); c != nil {
		c.value.Transform, c.value.Motion = to, nil
	} else {
		return ErrStale
	}
	return nil
}

// SetHidden hides or shows an instance, an actor, a part or a light. A hidden thing neither
// shows, casts nor shines. Hidden lights keep their numbers.
func (s *Scene) SetHidden(h Handle, hidden bool) error {
	if s.holds(h) {
		s.hideInstance(h.id, hidden)
	} else if a := s.actor(h); a != nil {
		s.hideActor(a, hidden)
	} else if l := s.light(h); l != nil {
		l.hidden = hidden
	} else if s.issued(h, partKind) {
		return s.hidePart(h, hidden)
	} else {
		return ErrStale
	}
	return nil
}

// Remove takes anything out of the scene. Later lights and cameras move up a number.
func (s *Scene) Remove(h Handle) error {
	if l := s.links[h]; l != nil {
		s.unlink(l)
	}
	if s.holds(h) {
		s.release(h.id)
		return nil
	}
	if a := s.actor(h); a != nil {
		s.removeActor(a)
	} else if s.light(h) == nil && s.camera(h) == nil {
		return ErrStale
	}
	s.lightSources = without(s.lightSources, h)
	s.cameraSources = without(s.cameraSources, h)
	return nil
}

func without[T Light | Camera](sources []*source[T], h Handle) []*source[T] {
	return slices.DeleteFunc(sources, func(s *source[T]) bool { return s.serial == h.serial })
}

// Check says what is wrong with the fields that a program sets directly. No other module can call it, and it is not
// promised.
func (s *Scene) Check(world.Only) error {
	if s == nil {
		return errors.New("the scene is nil")
	}
	e := &s.Environment
	const most = math.MaxFloat32
	for _, v := range [...]float32{
		s.Exposure, s.NominalExposure, s.SunSize, s.LampSize, e.Ambient, e.Glow, e.Haze, e.Strength, e.AmbientReach,
	} {
		if !(v >= 0 && v <= most) {
			return errors.New("the scene's exposure, light sizes or environment have a negative, NaN or infinite value")
		}
	}
	if !finite(e.Zenith[:]...) || !finite(e.Horizon[:]...) || !finite(e.Ground[:]...) || !finite(e.Rotation) {
		return errors.New("the scene's environment has a NaN or infinite colour or rotation")
	}
	return nil
}

// Time returns the time of the last advance, in seconds.
func (s *Scene) Time() float64 { return s.time }

// Lights returns the lights as of the last advance: in world space, with their defaults
// filled in, and with no intensity if hidden. The slice is valid until the next advance.
func (s *Scene) Lights() []Light { return s.lights }

// Cameras returns the cameras as of the last advance, resolved and in world space. The
// slice is valid until the next advance.
func (s *Scene) Cameras() []Camera { return s.cameras }

// Bounds returns a box round everything that is not hidden, as of the last advance. A
// character counts with all the room that its clip needs. It looks at every instance.
func (s *Scene) Bounds() geom.Box {
	bounds := geom.EmptyBox()
	rows := rowReader{Scene: s}
	for id := range uint32(len(s.world.Bounds)) {
		_, box := rows.read(id)
		bounds.Add(box)
	}
	return bounds
}

// World returns the scene's flat tables, and its meshes by number. It is how the culler and the
// renderer read a scene. No other module can call it, and it is not part of the promised API.
func (s *Scene) World(world.Only) (*world.World, []*Mesh) {
	if s.world.Stepper == nil {
		s.world.Stepper = stepper{s}
	}
	return &s.world, s.meshes
}
