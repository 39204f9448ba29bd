package scene

import (
	"cmp"
	"errors"
	"slices"
)

// A Handle names something in the Scene that returned it. It goes stale when that is
// removed. The zero Handle is stale, and so is any in another scene. Handles can be compared.
type Handle struct {
	scene  *Scene
	kind   kind
	id     uint32 // of an instance, or of the name of a part
	serial uint64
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

func (s *Scene) issued(h Handle, k kind) bool { return h.scene == s && h.kind == k }

func (s *Scene) light(h Handle) *source[Light] {
	if !s.issued(h, lightKind) {
		return nil
	}
	return find(s.lightSources, h)
}

func (s *Scene) camera(h Handle) *source[Camera] {
	if !s.issued(h, cameraKind) {
		return nil
	}
	return find(s.cameraSources, h)
}

func find[T Light | Camera](sources []*source[T], h Handle) *source[T] {
	// Serial numbers only grow, so the list is sorted.
	bySerial := func(s *source[T], serial uint64) int { return cmp.Compare(s.serial, serial) }
	if i, ok := slices.BinarySearchFunc(sources, h.serial, bySerial); ok {
		return sources[i]
	}
	return nil
}

func (s *Scene) newHandle(k kind) Handle {
	s.serial++
	return Handle{scene: s, kind: k, serial: s.serial}
}

// Owner returns the handle of the instance that has an id, or of the actor that it is one part of.
// Ids are what a spatial index holds and a culler finds. For one that is not in use, the handle is stale.
func (s *Scene) Owner(id uint32) Handle {
	switch {
	case int(id) >= len(s.rows) || !s.rows[id].used:
		return Handle{}
	case s.rows[id].actor != 0:
		return Handle{scene: s, kind: actorKind, serial: s.rows[id].actor}
	default:
		return s.instanceHandle(id)
	}
}
