package scene

import (
	"errors"
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/world"
)

// An Actor is a model in one place, playing an animation. Its skinned and morphed
// meshes are posed only in frames where the camera or a light sees them.
type Actor struct {
	Model     *Model
	Transform geom.Affine // zero means the identity
	Motion    Motion      // replaces Transform, if set
	Animation Animation

	NoCast, NoReceive   bool // as for an Instance
	NoLights, NoCameras bool // leaves out the model's own
	// Travels moves the actor by its clips' root motion, from where its transform or motion puts it.
	Travels bool
}

type actor struct {
	Actor
	serial       uint64
	hidden       bool
	ids          []uint32 // of the model's parts
	rigInstances []rigInstance

	mixer      *mixer // if set, it replaces the Animation
	adjust     func(float64, Pose)
	link       *link    // if it is attached
	partNames  []string // that handles have been given out for
	hidesParts bool
}

// root returns where the model is at a time.
func (a *actor) root(t float64) geom.Affine {
	root := a.Motion.at(t, &a.Transform)
	if a.Travels {
		root = root.Mul(geom.Translate(narrow(a.travel(t)).Elem()))
	}
	if a.link != nil {
		return carried(&a.link.carrier, root)
	}
	return root
}

func (a *actor) unseen() bool { return a.hidden || a.link != nil && a.link.hidden }

// invalidate has the next advance place all of the actor, even if it has not moved.
func (a *actor) invalidate() {
	for i := range a.rigInstances {
		a.rigInstances[i].current = false
	}
}

// A rigInstance is one rig of one actor, and the state that it was last put in.
type rigInstance struct {
	actor   *actor
	rig     *rig
	number  uint32 // if it is a character
	lights  []attached[Light]
	cameras []attached[Camera]
	links   []*link
	blend   *blend // made when first needed

	current  bool
	root     geom.Affine
	playback playback
	activeEntry
}

// ids returns the rows of its parts.
func (p *rigInstance) ids() []uint32 { return p.actor.ids[p.rig.firstPart:][:len(p.rig.parts)] }

// An attached is a source with its place on a joint.
type attached[T Light | Camera] struct {
	*source[T]
	joint int32
	track trackNumber
}

// AddActor adds an actor, with its model's lights and cameras in node order. It shows from the next advance.
func (s *Scene) AddActor(spec Actor) (Handle, error) {
	m := spec.Model
	if m == nil || len(m.rigs) == 0 {
		return Handle{}, errors.New("an actor needs a model from NewModel")
	}
	if !finite(spec.Transform[:]...) {
		return Handle{}, errNotFinite
	}
	a := &actor{Actor: spec}
	if err := errors.Join(a.play(spec.Animation), s.Fits(m, 1)); err != nil {
		return Handle{}, err
	}
	s.reserve(m.parts)
	h := s.newHandle(actorKind)
	a.serial, a.Transform = h.serial, orIdentity(spec.Transform)
	a.ids, a.rigInstances = make([]uint32, 0, m.parts), make([]rigInstance, len(m.rigs))
	numbers := make([]uint32, len(m.meshes))
	for i, mesh := range m.meshes {
		numbers[i] = s.numberMesh(mesh, m.meshBounds[i])
	}
	for i, r := range m.rigs {
		a.rigInstances[i] = rigInstance{actor: a, rig: r}
		s.addRig(&a.rigInstances[i], numbers)
	}
	for _, f := range m.lights {
		if p := &a.rigInstances[f.rig]; !spec.NoLights {
			p.lights = attach(p.lights, &s.lightSources, f, a)
		}
	}
	for _, f := range m.cameras {
		if p := &a.rigInstances[f.rig]; !spec.NoCameras {
			p.cameras = attach(p.cameras, &s.cameraSources, f, a)
		}
	}
	if s.actors == nil {
		s.actors = map[uint64]*actor{}
	}
	s.actors[a.serial] = a
	return h, nil
}

// Fits returns an error if so many actors of a model would pass the scene's limits: 4,194,304
// mesh instances, and as many joints of characters. It lets a loader refuse before it allocates.
func (s *Scene) Fits(m *Model, count int) error {
	n := float64(count)
	each := max(m.parts, len(m.rigs)-1, len(m.lights), len(m.cameras))
	if float64(len(s.rows)-len(s.free))+n*float64(each) > world.MaxInstances {
		return errTooMany
	}
	if float64(s.world.PaletteSize)+n*float64(m.palette) > world.MaxInstances {
		return fmt.Errorf("more than the limit of %d joints of characters", world.MaxInstances)
	}
	return nil
}

func attach[T Light | Camera](list []attached[T], sources *[]*source[T], f attachment[T], a *actor) []attached[T] {
	m := attached[T]{&source[T]{value: f.value, serial: a.serial, carrier: &geom.Affine{}}, f.joint, f.track}
	*sources = append(*sources, m.source)
	return append(list, m)
}

// addRig gives a rigInstance its rows, its character number and its turn in each advance.
func (s *Scene) addRig(p *rigInstance, meshNumbers []uint32) {
	a, r := p.actor, p.rig
	if r.character {
		var ok bool
		if p.number, ok = cpu.Pop(&s.freeNumbers); !ok {
			p.number = uint32(len(s.characters))
			s.characters = append(s.characters, nil)
		}
		s.characters[p.number] = p
		s.world.Characters, s.world.PaletteSize = len(s.characters), s.world.PaletteSize+r.skin.Len()
	}
	if p.needsAdvancing() {
		s.active.enter(p)
	}
	flags := world.OfActor | shadowFlags(a.NoCast, a.NoReceive)
	if a.Motion != nil || len(r.clips) > 0 && len(a.Animation.Cues) > 0 {
		flags |= world.Animated
	}
	for _, part := range r.parts {
		id := s.claim(meshNumbers[part.mesh], flags|part.flags)
		s.world.Posings[id] = world.Posing{Character: p.number, Offset: uint32(part.place), Stretch: part.stretch}
		s.rows[id].actor, s.rows[id].node, s.rows[id].part = a.serial, part.node, int32(len(a.ids))
		a.ids = append(a.ids, id)
	}
}

func (s *Scene) actor(h Handle) *actor {
	if !s.issued(h, actorKind) {
		return nil
	}
	return s.actors[h.serial]
}

// Play gives an actor a new animation, in place of the whole of the old and of any mix. To go
// on smoothly from what is showing, use [Scene.FadeTo]. Root motion is then the new schedule's, counted from its
// first cue.
func (s *Scene) Play(h Handle, animation Animation) error {
	a := s.actor(h)
	if a == nil {
		return ErrStale
	}
	s.activate(a)
	return a.play(animation)
}

func (a *actor) play(animation Animation) error {
	animation, err := animation.prepared(a.Model)
	if err != nil {
		return err
	}
	a.Animation, a.mixer = animation, nil
	for _, r := range a.Model.rigs {
		if r.character || len(r.clips) > 0 && a.Motion == nil && !r.hasAttachments {
			r.envelope(&a.Animation, a.Model) // so that no frame has to work out the bounds
		}
	}
	return nil
}

func (s *Scene) hideActor(a *actor, hidden bool) {
	if a.hidden == hidden {
		return
	}
	s.activate(a)
	a.hidden = hidden
	a.invalidate()
}

func (s *Scene) removeActor(a *actor) {
	for i := range a.rigInstances {
		for p := &a.rigInstances[i]; len(p.links) > 0; {
			_ = s.Detach(p.links[len(p.links)-1].child) // it is attached, so that cannot fail
		}
	}
	// Backwards, so that the next actor gets the rows in rising order.
	for i := len(a.ids) - 1; i >= 0; i-- {
		s.release(a.ids[i])
	}
	for i := range a.rigInstances {
		if p := &a.rigInstances[i]; p.rig.character {
			s.characters[p.number] = nil
			s.freeNumbers = append(s.freeNumbers, p.number)
			s.world.PaletteSize -= p.rig.skin.Len()
		}
		s.active.remove(&a.rigInstances[i])
	}
	delete(s.actors, a.serial)
}
