package editor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/tomledit"
	"github.com/shadowpass/shadowpass/scene"
)

// A Kind is a sort of thing that can be chosen.
type Kind uint8

// With nothing chosen, it is the sky, the fog and the exposure that are edited.
const (
	Nothing Kind = iota
	Light
	Camera
	Group  // a [[model]] or a [[shape]], with all its copies
	Object // one mesh instance, which may be part of a group
)

// A Choice is one thing in the scene. Its number is the scene's for a light or a camera, its place among the models and
// shapes for a group, and its id for an object.
type Choice struct {
	Kind   Kind
	Number int
}

// Choose changes the choice. A solo follows it.
func (e *Editor) Choose(c Choice) {
	solo := e.Solo()
	if e.Chosen = c; !e.exists(c) {
		e.Chosen = Choice{}
	}
	e.SetSolo(solo)
}

func (e *Editor) exists(c Choice) bool {
	s := e.Stage.Scene
	switch c.Kind {
	case Light:
		return c.Number < len(s.Lights())
	case Camera:
		return c.Number < len(s.Cameras())
	case Group:
		return c.Number < len(e.groups())
	case Object:
		return c.Number < len(s.World().Keys) && s.Owner(uint32(c.Number)) != scene.Handle{}
	}
	return true
}

func (e *Editor) groups() []assets.Entry {
	e.index()
	return e.entries[e.text.Len("light")+e.text.Len("camera"):]
}

// group returns the model or shape that a choice is or is part of.
func (e *Editor) group(c Choice) (entry assets.Entry, ok bool) {
	if all := e.groups(); c.Kind == Group {
		return all[c.Number], true
	} else if c.Kind != Object {
		return entry, false
	}
	i, ok := e.owners[e.Stage.Scene.Owner(uint32(c.Number))]
	if ok {
		entry = e.entries[i]
	}
	return entry, ok
}

// Whole returns the name of the model or shape that the chosen object is part of, or "".
func (e *Editor) Whole() string {
	if entry, _ := e.group(e.Chosen); e.Chosen.Kind == Object {
		return entry.Name
	}
	return ""
}

// table returns where the chosen thing is written. A light that is not yet has the place that [Editor.edit] would give
// it.
func (e *Editor) table() (at tomledit.Path, written bool) {
	e.index()
	switch e.Chosen.Kind {
	case Light:
		number := e.Chosen.Number
		for i := range e.text.Len("light") {
			if number -= len(e.entries[i].Copies); number < 0 {
				return tomledit.Path{List: "light", Index: i}, true
			}
		}
		return tomledit.Path{List: "light", Index: e.text.Len("light") + number}, false
	case Camera:
		return tomledit.Path{List: "camera", Index: e.Chosen.Number}, e.Chosen.Number < e.text.Len("camera")
	case Nothing:
		return tomledit.Path{}, true
	}
	entry, ok := e.group(e.Chosen)
	if !ok {
		return tomledit.Path{List: "shape", Index: -1}, false
	}
	return tomledit.Path{List: entry.List, Index: entry.Index}, true
}

// ErrNotWritten is what an edit gives of something that no table of the file stands for.
var ErrNotWritten = errors.New("that comes from the sky, the ground or a model's file, and cannot be edited by itself")

// editChosen is edit for the table of the chosen thing.
func (e *Editor) editChosen(change func(t table) error) error {
	at, written := e.table()
	return e.edit(!written && e.Chosen.Kind == Light, func(d *tomledit.Document) error {
		if !d.Has(at) {
			return ErrNotWritten
		}
		return change(table{d, at})
	})
}

// A table is one of a document's, with short ways to edit its keys. A key may be dotted.
type table struct {
	*tomledit.Document
	at tomledit.Path
}

func (t table) path(key string) tomledit.Path { return t.at.To(strings.Split(key, ".")...) }

func (t table) has(key string) bool { return t.Has(t.path(key)) }

func (t table) remove(keys ...string) {
	for _, key := range keys {
		t.Delete(t.path(key))
	}
}

// numbers returns as many as there are defaults. One stands for all.
func (t table) numbers(key string, otherwise ...float64) []float64 {
	if all := t.Numbers(t.path(key)); len(all) == len(otherwise) {
		return all
	} else if len(all) == 1 {
		return slices.Repeat(all, len(otherwise))
	}
	return otherwise
}

func (t table) vector(key string) mgl32.Vec3 {
	v := t.numbers(key, 0, 0, 0)
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}

func (t table) setVector(key string, v mgl32.Vec3) { t.SetNumbers(t.path(key), widen(v[:]...)...) }

func widen(values ...float32) (wide []float64) {
	for _, x := range values {
		wide = append(wide, float64(x))
	}
	return wide
}

// Name returns what a thing is called in the list.
func (e *Editor) Name(c Choice) string {
	s := e.Stage.Scene
	switch c.Kind {
	case Light:
		return LightName(c.Number, &s.Lights()[c.Number])
	case Camera:
		return strings.TrimSpace(fmt.Sprint("camera ", c.Number, " ", s.Cameras()[c.Number].Name))
	case Group:
		return e.groups()[c.Number].Name
	case Nothing:
		return "sky, fog and exposure"
	}
	w, id := s.World(), uint32(c.Number)
	mesh := w.Meshes[w.Keys[id].Mesh()]
	names := []string{"", "", cmp.Or(mesh.Name, mesh.Material.Name)}
	if entry, ok := e.group(c); ok && e.text.Has(tomledit.Path{List: entry.List, Index: entry.Index}.To("name")) {
		names[0] = entry.Name
	}
	if node, nodes := w.Node(id); node >= 0 {
		names[1] = nodes[node].Name
	}
	names = slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
	return cmp.Or(strings.Join(names, ": "), fmt.Sprint("instance ", id))
}

// LightName returns a light's type, number and name.
func LightName(number int, l *scene.Light) string {
	return strings.TrimSpace(fmt.Sprint(l.Kind, " ", number, " ", strings.TrimPrefix(l.Name, l.Kind.String())))
}

// Bounds returns a box round the chosen thing, which is empty for one that is nowhere or hidden.
func (e *Editor) Bounds() geom.Box {
	s, box := e.Stage.Scene, geom.EmptyBox()
	switch e.Chosen.Kind {
	case Light:
		if l := &s.Lights()[e.Chosen.Number]; l.Kind != scene.Sun {
			box.AddPoint(l.Transform.Position())
		}
	case Object:
		box = s.World().Bounds[e.Chosen.Number]
	case Group:
		for _, h := range e.groups()[e.Chosen.Number].Copies {
			for id := range s.IDs(h) {
				box.Add(&s.World().Bounds[id])
			}
		}
	}
	return box
}
