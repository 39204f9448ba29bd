package world

import (
	"errors"
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A Placement is how an actor stands in the world. The fields are those of scene.Actor.
type Placement struct {
	Transform                                                geom.Affine
	Motion                                                   model.Motion
	NoCast, NoReceive, NoLights, NoCameras, Travels, Movable bool
}

type actor struct {
	Placement
	rig.Player
	serial       uint64
	hidden       bool
	ids          []uint32 // of the model's parts
	rigInstances []rigInstance

	adjust     func(float64, Pose)
	link       *link    // if it is attached
	partNames  []string // that handles have been given out for
	hidesParts bool
}

// root returns where the model is at a time.
func (a *actor) root(t float64) geom.Affine {
	root := spatial.TransformAt(a.Motion, t, &a.Transform)
	if a.Travels {
		root = root.Mul(a.Travel(t).Transform())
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
	rig     *rig.Rig
	number  uint32 // if it is a character
	lights  []attached[model.Light]
	cameras []attached[model.Camera]
	links   []*link
	blend   *rig.Blend // made when first needed

	current  bool
	root     geom.Affine
	playback rig.Playback
	activeEntry
}

// ids returns the rows of its parts.
func (p *rigInstance) ids() []uint32 { return p.actor.ids[p.rig.FirstPart:][:len(p.rig.Parts)] }

// An attached is a source with its place on a joint.
type attached[T model.Light | model.Camera] struct {
	*source[T]
	joint int32
	track rig.TrackNumber
}

// AddActor is scene.Scene.AddActor.
func (w *World) AddActor(m *rig.Model, animation model.Animation, spec Placement) (model.Handle, error) {
	if len(m.Rigs) == 0 {
		return model.Handle{}, errors.New("an actor needs a model from NewModel")
	}
	if !spatial.Finite(spec.Transform[:]...) {
		return model.Handle{}, errNotFinite
	}
	a := &actor{Placement: spec, Player: rig.Player{Model: m}}
	if err := errors.Join(a.play(animation), w.Fits(m, 1)); err != nil {
		return model.Handle{}, err
	}
	w.reserve(m.Parts)
	h := w.newHandle(actorKind)
	a.serial, a.Transform = serialOf(h), spatial.OrIdentity(spec.Transform)
	a.ids, a.rigInstances = make([]uint32, 0, m.Parts), make([]rigInstance, len(m.Rigs))
	numbers := make([]uint32, len(m.Meshes))
	for i, mesh := range m.Meshes {
		_, known := w.meshNumbers[mesh]
		numbers[i] = w.numberMesh(mesh, m.MeshBounds[i])
		if !known {
			w.keepGaps(numbers[i], m.Gaps[mesh])
		}
	}
	for i, r := range m.Rigs {
		a.rigInstances[i] = rigInstance{actor: a, rig: r}
		w.addRig(&a.rigInstances[i], numbers)
	}
	for _, f := range m.Lights {
		if p := &a.rigInstances[f.Rig]; !spec.NoLights {
			p.lights = attach(p.lights, &w.lightSources, f, a)
		}
	}
	for _, f := range m.Cameras {
		if p := &a.rigInstances[f.Rig]; !spec.NoCameras {
			p.cameras = attach(p.cameras, &w.cameraSources, f, a)
		}
	}
	if w.actors == nil {
		w.actors = map[uint64]*actor{}
	}
	w.actors[a.serial] = a
	return h, nil
}

// Fits is scene.Scene.Fits.
func (w *World) Fits(m *rig.Model, count int) error {
	n := float64(count)
	each := max(m.Parts, len(m.Rigs)-1, len(m.Lights), len(m.Cameras))
	if float64(len(w.rows)-len(w.free))+n*float64(each) > rig.MaxParts {
		return rig.ErrTooMany
	}
	if float64(w.PaletteSize)+n*float64(m.Palette) > rig.MaxParts {
		return fmt.Errorf("more than the limit of %d joints of characters", rig.MaxParts)
	}
	return nil
}

func attach[T model.Light | model.Camera](
	list []attached[T], sources *[]*source[T], f rig.Attachment[T], a *actor,
) []attached[T] {
	m := attached[T]{&source[T]{value: f.Value, serial: a.serial, carrier: &geom.Affine{}, actor: a,
		jointed: f.Rig > 0}, f.Joint, f.Track}
	*sources = append(*sources, m.source)
	return append(list, m)
}

// addRig gives a rigInstance its rows, its character number and its turn in each advance.
func (w *World) addRig(p *rigInstance, meshNumbers []uint32) {
	a, r := p.actor, p.rig
	if r.Character {
		var ok bool
		if p.number, ok = cpu.Pop(&w.freeNumbers); !ok {
			p.number = uint32(len(w.characters))
			w.characters = append(w.characters, nil)
		}
		w.characters[p.number] = p
		w.Characters, w.PaletteSize = len(w.characters), w.PaletteSize+r.Skin.Len()
	}
	if p.needsAdvancing() {
		w.active.enter(p)
	}
	flags := OfActor | shadowFlags(a.NoCast, a.NoReceive)
	if cued, _ := a.Animates(r); cued || a.Motion != nil || a.Travels || a.Movable {
		flags |= Animated
	}
	for _, part := range r.Parts {
		id := w.claim(meshNumbers[part.Mesh], flags|partKey(part.Flags))
		w.Posings[id] = Posing{Character: p.number, Offset: uint32(part.Place), Stretch: part.Stretch}
		w.rows[id].actor, w.rows[id].node, w.rows[id].part = a.serial, part.Node, int32(len(a.ids))
		a.ids = append(a.ids, id)
	}
}

func (w *World) actor(h model.Handle) *actor {
	if !w.issued(h, actorKind) {
		return nil
	}
	return w.actors[serialOf(h)]
}

// Play is scene.Scene.Play.
func (w *World) Play(h model.Handle, animation model.Animation) error {
	a := w.actor(h)
	if a == nil {
		return ErrStale
	}
	w.activate(a)
	w.markMoving(a, false)
	return a.play(animation)
}

// markMoving marks the parts of an actor that clips or a program can pose, or else the whole of it.
func (w *World) markMoving(a *actor, whole bool) {
	for i := range a.rigInstances {
		if p := &a.rigInstances[i]; whole || p.rig.Posable() {
			for _, id := range p.ids() {
				w.expectMotion(id)
			}
		}
	}
}

func (w *World) hideActor(a *actor, hidden bool) {
	if a.hidden == hidden {
		return
	}
	w.activate(a)
	a.hidden = hidden
	a.invalidate()
}

func (w *World) removeActor(a *actor) {
	for i := range a.rigInstances {
		for p := &a.rigInstances[i]; len(p.links) > 0; {
			_ = w.Detach(p.links[len(p.links)-1].child) // it is attached, so that cannot fail
		}
	}
	// Backwards, so that the next actor gets the rows in rising order.
	for i := len(a.ids) - 1; i >= 0; i-- {
		w.release(a.ids[i])
	}
	for i := range a.rigInstances {
		if p := &a.rigInstances[i]; p.rig.Character {
			w.characters[p.number] = nil
			w.freeNumbers = append(w.freeNumbers, p.number)
			w.PaletteSize -= p.rig.Skin.Len()
		}
		w.active.remove(&a.rigInstances[i])
	}
	delete(w.actors, a.serial)
}

// FadeTo is scene.Scene.FadeTo.
func (w *World) FadeTo(h model.Handle, to model.Mix, seconds float64) error {
	a := w.actor(h)
	if a == nil {
		return ErrStale
	}
	w.activate(a)
	w.markMoving(a, false)
	return a.FadeTo(w.time, to, seconds)
}

// Travel is scene.Scene.Travel.
func (w *World) Travel(h model.Handle) (rig.Travel, error) {
	a := w.actor(h)
	if a == nil {
		return rig.Travel{}, ErrStale
	}
	return a.Travel(w.time), nil
}

func (a *actor) play(animation model.Animation) error {
	if err := a.Play(animation); err != nil {
		return err
	}
	for _, r := range a.Model.Rigs {
		if cued, _ := a.Animates(r); r.Character || cued && a.Motion == nil && !r.HasAttachments {
			a.Envelope(r) // so that no frame has to work out the bounds
		}
	}
	return nil
}
