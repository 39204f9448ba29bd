package assets

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/internal/tomledit"
	"github.com/shadowpass/shadowpass/scene"
)

// ErrNeedsLoad says that [Document.Revise] cannot make a change in place. Load the text with [Options.Text].
var ErrNeedsLoad = errors.New("the change needs the scene to be loaded again")

// A Document is the scene file that a stage shows, for an editor. That of a glTF file is one which would show the same.
type Document struct {
	// Path is the scene file's. For a glTF file it is MODEL.toml beside that, and Implied is set.
	Path    string
	Implied bool

	stage  *Stage
	text   []byte
	file   *scenefile.File
	groups []placed
}

// An Entry is one [[light]], [[camera]], [[model]] or [[shape]] of a document.
type Entry struct {
	List   string // which of those words
	Index  int
	Name   string
	Copies []scene.Handle
}

// Text returns what the stage shows. It must not be changed.
func (d *Document) Text() []byte { return d.text }

// Entries returns the lights, and then the cameras, models and shapes. The scene's first lights and cameras are the
// copies of those, in order.
func (d *Document) Entries() (all []Entry) {
	lights, models := d.stage.lights, 0
	for i := range d.file.Lights {
		l := &d.file.Lights[i]
		all, lights = append(all, Entry{"light", i, l.Name, lights[:copiesOf(l)]}), lights[copiesOf(l):]
	}
	for i, c := range d.file.Cameras {
		all = append(all, Entry{"camera", i, c.Name, d.stage.cameras[i : i+1]})
	}
	for i, g := range d.groups {
		if g.model != nil {
			all, models = append(all, Entry{"model", i, cmp.Or(g.Name, filepath.Base(g.Path)), g.copies}), i+1
		} else {
			all = append(all, Entry{"shape", i - models, cmp.Or(g.Name, g.Mesh.Name), g.copies})
		}
	}
	return all
}

// documentModel writes the scene file for a glTF file that has been loaded.
func (s *Stage) documentModel() {
	d := s.Document
	d.Path, d.Implied = strings.TrimSuffix(s.name, filepath.Ext(s.name))+".toml", true
	text, _ := tomledit.Parse([]byte("version = 1\n")) // it is valid
	fields := []tomledit.Field{
		{Key: "file", Value: tomledit.Quote(filepath.Base(s.name))}, {Key: "lights", Value: "true"},
		{Key: "cameras", Value: "true"},
	}
	for _, choice := range [][2]string{{"scene", s.options.Scene}, {"variant", s.options.Variant}} {
		if choice[1] != "" {
			fields = append(fields, tomledit.Field{Key: choice[0], Value: tomledit.Quote(choice[1])})
		}
	}
	text.Append("model", fields...)
	s.writeFurnishings(text)
	f, err := scenefile.Parse(d.Path, text.Bytes())
	if err != nil {
		s.Document = nil // as for a model that is far larger than a scene file's numbers may be
		s.warn("it cannot be edited: " + err.Error())
		return
	}
	if s.added.sun != (scene.Handle{}) {
		s.lights, s.added.sun = []scene.Handle{s.added.sun}, scene.Handle{}
	}
	d.text, d.file, d.groups[0].Group, s.added.unasked = text.Bytes(), f, &f.Groups[0], false
}

// Explicit returns the text with the sun and the ground written out that an unlit scene is given, so that they stay
// when it gets a light. If asked, it also writes out the lights that came with the models, in place of those. Those of
// a hidden model keep their intensity, and are hidden. It fails if one of them moves.
func (d *Document) Explicit(modelLights bool) ([]byte, error) {
	s := d.stage
	if !modelLights && s.added.sun == (scene.Handle{}) {
		return d.text, nil
	}
	text, err := tomledit.Parse(d.text)
	if err != nil {
		return nil, err
	} else if s.added.sun != (scene.Handle{}) {
		s.writeFurnishings(text)
		return text.Bytes(), text.Err()
	}
	defer func(sun, lamp float32) {
		s.Scene.SunSize, s.Scene.LampSize = sun, lamp
		d.setHiddenModels(true)
		s.Scene.Advance(s.Scene.Time())
	}(s.Scene.SunSize, s.Scene.LampSize)
	s.Scene.SunSize, s.Scene.LampSize = 0, 0
	s.Scene.Advance(s.Scene.Time())
	asShown := slices.Clone(s.Scene.Lights()[len(s.lights):])
	d.setHiddenModels(false) // or their lights would have no intensity
	s.Scene.Advance(s.Scene.Time())
	lights := s.Scene.Lights()[len(s.lights):]
	if s.added.skySun != (scene.Handle{}) {
		lights = lights[:len(lights)-1]
	}
	for i, l := range lights {
		if l.Movable {
			return nil, fmt.Errorf("the light %q of a model is animated, so the models' lights cannot be written out",
				l.Name)
		}
		fields := lightFields(&l)
		if l.Intensity > 0 && asShown[i].Intensity == 0 {
			fields = append(fields, tomledit.Field{Key: "hidden", Value: "true"})
		}
		text.Append("light", fields...)
	}
	for i, g := range d.groups {
		if g.model != nil && !g.NoLights {
			text.Set(tomledit.Path{List: "model", Index: i, Keys: []string{"lights"}}, "false")
		}
	}
	return text.Bytes(), text.Err()
}

// setHiddenModels shows the models that the file hides and takes lights from, or hides them again.
func (d *Document) setHiddenModels(hidden bool) {
	for _, g := range d.groups {
		if g.model == nil || g.NoLights || !g.Hidden {
			continue
		}
		for _, h := range g.copies {
			_ = d.stage.Scene.SetHidden(h, hidden) // it exists
		}
	}
}

func (s *Stage) writeFurnishings(text *tomledit.Document) {
	if plan := &s.added.groundAs; s.added.unasked && plan.side > 0 {
		ground := tomledit.Path{Keys: []string{"ground"}}
		text.Set(ground.To("height"), tomledit.Numbers(plan.center[1]))
		text.Set(ground.To("color"), tomledit.Numbers(plan.material.BaseColor[:3]...))
		text.Set(ground.To("roughness"), tomledit.Numbers(plan.material.Roughness))
	}
	if s.added.sun != (scene.Handle{}) {
		text.Append("light", lightFields(new(addedSun()))...)
	}
}

// lightFields describes a sun, a spot or a point light that has no size.
func lightFields(l *scene.Light) (fields []tomledit.Field) {
	add := func(wanted bool, key, value string) {
		if wanted {
			fields = append(fields, tomledit.Field{Key: key, Value: value})
		}
	}
	position, direction, outer := l.Transform.Position(), l.Direction(), min(mgl32.RadToDeg(l.OuterCone), 90)
	add(l.Name != "", "name", tomledit.Quote(l.Name))
	add(true, "type", tomledit.Quote(l.Kind.String()))
	add(l.Kind != scene.Sun, "position", tomledit.Numbers(position[:]...))
	add(l.Kind != scene.Point, "direction", tomledit.Numbers(direction[:]...))
	add(true, "color", tomledit.Numbers(l.Color[:]...))
	add(true, "intensity", tomledit.Numbers(l.Intensity))
	add(l.Range > 0, "range", tomledit.Numbers(l.Range))
	add(l.Kind == scene.Spot, "outer_angle", tomledit.Numbers(outer))
	add(l.Kind == scene.Spot, "inner_angle", tomledit.Numbers(min(mgl32.RadToDeg(l.InnerCone), outer)))
	return fields
}
