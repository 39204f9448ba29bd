package world

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/shadowpass/shadowpass/model"
)

// handle packs the scene's identity, a serial number, and then the kind of thing and its id. The id is that of an
// instance, or of the name of a part.
func (w *World) handle(k kind, id uint32, serial uint64) model.Handle {
	return model.Handle{w.identity, serial, uint64(k)<<32 | uint64(id)}
}

func serialOf(h model.Handle) uint64 { return h[1] }
func kindOf(h model.Handle) kind     { return kind(h[2] >> 32) }
func idOf(h model.Handle) uint32     { return uint32(h[2]) }

// identify gives the world an identity when it first needs one. No result depends on its value.
func (w *World) identify() {
	if w.identity == 0 {
		w.identity = rand.Uint64() | 1
	}
}

type kind uint8

const (
	instanceKind kind = iota + 1
	lightKind
	cameraKind
	actorKind
	partKind
)

// ErrStale is returned for a handle that names nothing, or the wrong kind of thing.
var ErrStale = errors.New("the handle is stale, or names another kind of thing")

func (w *World) issued(h model.Handle, k kind) bool { return h[0] == w.identity && kindOf(h) == k }

func (w *World) light(h model.Handle) *source[model.Light] {
	if !w.issued(h, lightKind) {
		return nil
	}
	return find(w.lightSources, h)
}

func (w *World) camera(h model.Handle) *source[model.Camera] {
	if !w.issued(h, cameraKind) {
		return nil
	}
	return find(w.cameraSources, h)
}

func find[T model.Light | model.Camera](sources []*source[T], h model.Handle) *source[T] {
	// Serial numbers only grow, so the list is sorted unless PutFirst has moved some.
	i, ok := slices.BinarySearchFunc(sources, serialOf(h), func(s *source[T], serial uint64) int {
		return cmp.Compare(s.serial, serial)
	})
	if !ok {
		i = slices.IndexFunc(sources, func(s *source[T]) bool { return s.serial == serialOf(h) })
	}
	if i < 0 {
		return nil
	}
	return sources[i]
}

func (w *World) newHandle(k kind) model.Handle {
	w.identify()
	w.serial++
	return w.handle(k, 0, w.serial)
}

// Owner is scene.Scene.Owner.
func (w *World) Owner(id uint32) model.Handle {
	switch {
	case int(id) >= len(w.rows) || !w.rows[id].used:
		return model.Handle{}
	case w.rows[id].actor != 0:
		return w.handle(actorKind, 0, w.rows[id].actor)
	default:
		return w.instanceHandle(id)
	}
}
