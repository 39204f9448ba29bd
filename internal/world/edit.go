package world

import (
	"errors"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

var errNotFinite = errors.New("the transform is NaN, infinite or beyond 1e18")

// A source is a light or a camera as described, on its own or on an actor.
type source[T model.Light | model.Camera] struct {
	value   T
	serial  uint64 // its actor's, if it has one
	hidden  bool
	carrier *geom.Affine // on an actor, where its joint was last put
	actor   *actor       // that it came with, if any
	jointed bool         // a clip may move it there
	link    *link        // if it is attached to one
	pin     *geom.Affine // if it is held there
}

// AddLight is scene.Scene.AddLight.
func (w *World) AddLight(l model.Light) (model.Handle, error) {
	l, err := l.Resolved()
	if err != nil {
		return model.Handle{}, err
	}
	h := w.newHandle(lightKind)
	w.lightSources = append(w.lightSources, &source[model.Light]{value: l, serial: serialOf(h)})
	return h, nil
}

// SetLight is scene.Scene.SetLight.
func (w *World) SetLight(h model.Handle, l model.Light) error {
	l, err := l.Resolved()
	if err != nil {
		return err
	}
	return replace(w.light(h), l)
}

// PinLight is scene.Scene.PinLight.
func (w *World) PinLight(number int, at *geom.Affine) error {
	switch err := CheckLight(number, len(w.lightSources)); {
	case err != nil:
		return err
	case at == nil:
		w.lightSources[number].pin = nil
	case !spatial.Finite(at[:]...):
		return errNotFinite
	default:
		w.lightSources[number].pin = new(*at)
	}
	return nil
}

// AddCamera is scene.Scene.AddCamera.
func (w *World) AddCamera(c model.Camera) (model.Handle, error) {
	c, err := c.Resolved()
	if err != nil {
		return model.Handle{}, err
	}
	h := w.newHandle(cameraKind)
	w.cameraSources = append(w.cameraSources, &source[model.Camera]{value: c, serial: serialOf(h)})
	return h, nil
}

// SetCamera is scene.Scene.SetCamera.
func (w *World) SetCamera(h model.Handle, c model.Camera) error {
	c, err := c.Resolved()
	if err != nil {
		return err
	}
	return replace(w.camera(h), c)
}

func replace[T model.Light | model.Camera](s *source[T], value T) error {
	if s == nil {
		return ErrStale
	}
	s.value = value
	return nil
}

// Move is scene.Scene.Move.
func (w *World) Move(h model.Handle, to geom.Affine) error {
	if !spatial.Finite(to[:]...) {
		return errNotFinite
	}
	if w.holds(h) && w.rows[idOf(h)].linked {
		w.links[h].local = to
	} else if w.holds(h) {
		w.moveInstance(idOf(h), &to)
	} else if a := w.actor(h); a != nil {
		if a.Transform != to || a.Motion != nil {
			w.activate(a)
		}
		a.Transform, a.Motion = to, nil
	} else if l := w.light(h); l != nil {
		l.value.Transform, l.value.Motion = to, nil
	} else if c := w.camera(h); c != nil {
		c.value.Transform, c.value.Motion = to, nil
	} else {
		return ErrStale
	}
	return nil
}

// SetHidden is scene.Scene.SetHidden.
func (w *World) SetHidden(h model.Handle, hidden bool) error {
	if w.holds(h) {
		w.hideInstance(idOf(h), hidden)
	} else if a := w.actor(h); a != nil {
		w.hideActor(a, hidden)
	} else if l := w.light(h); l != nil {
		l.hidden = hidden
	} else if w.issued(h, partKind) {
		return w.hidePart(h, hidden)
	} else {
		return ErrStale
	}
	return nil
}

// Remove is scene.Scene.Remove.
func (w *World) Remove(h model.Handle) error {
	if l := w.links[h]; l != nil {
		w.unlink(l)
	}
	if w.holds(h) {
		w.release(idOf(h))
		return nil
	}
	if a := w.actor(h); a != nil {
		w.removeActor(a)
	} else if w.light(h) == nil && w.camera(h) == nil {
		return ErrStale
	}
	w.lightSources = without(w.lightSources, h)
	w.cameraSources = without(w.cameraSources, h)
	return nil
}

func without[T model.Light | model.Camera](sources []*source[T], h model.Handle) []*source[T] {
	return slices.DeleteFunc(sources, func(s *source[T]) bool { return s.serial == serialOf(h) })
}

// PutFirst numbers some lights or cameras from 0, in their order. The others follow in theirs.
func (w *World) PutFirst(handles []model.Handle) {
	ranks := map[uint64]int{}
	for i, h := range handles {
		ranks[serialOf(h)] = i - len(handles)
	}
	sortSources(w.lightSources, ranks)
	sortSources(w.cameraSources, ranks)
}

func sortSources[T model.Light | model.Camera](sources []*source[T], ranks map[uint64]int) {
	slices.SortStableFunc(sources, func(a, b *source[T]) int { return ranks[a.serial] - ranks[b.serial] })
}

// Time is scene.Scene.Time.
func (w *World) Time() float64 { return w.time }

// Lights is scene.Scene.Lights.
func (w *World) Lights() []model.Light { return w.lights }

// Cameras is scene.Scene.Cameras.
func (w *World) Cameras() []model.Camera { return w.cameras }

// TotalBounds is scene.Scene.Bounds.
func (w *World) TotalBounds() geom.Box {
	bounds := geom.EmptyBox()
	for box := range w.Boxes() {
		bounds.Add(box)
	}
	return bounds
}
