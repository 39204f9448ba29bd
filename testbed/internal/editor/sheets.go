package editor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/tomledit"
	"github.com/shadowpass/shadowpass/scene"
)

// This file says which properties each kind of thing has, and keeps the keys that depend on one another consistent.

func (s *sheet) light(l scene.Light, step float64) {
	if s.now.has("type") && l.Intensity == 0 && !s.now.has("intensity") { // it is muted, so work out its default
		size := s.now.numbers("size", 1, 1)
		l.Intensity = map[bool]float32{true: 3, false: 3 * cmp.Or(l.Range*l.Range/16, 16)}[l.Kind == scene.Sun]
		if l.Kind == scene.Rect {
			l.Intensity /= float32(size[0] * size[1])
		}
	}
	intensity := s.now.numbers("intensity", float64(l.Intensity))
	// its default would follow
	keepIntensity := func(t table, _ Value) { t.SetNumbers(t.path("intensity"), intensity...) }
	position, direction := l.Transform.Position(), l.Direction()

	s.name(l.Name)
	kinds := strings.Fields("point spot rect sun")
	s.add(Property{Name: "type", Form: Pick, Value: Value{Text: l.Kind.String()}, Options: kinds},
		func(t table, v Value) {
			retype(t, &l, v.Text, intensity[0], s.editor.Stage.Scene, step)
		})
	s.color("color", "color", l.Color)
	s.numbers("intensity", "intensity", optional(1e-3), intensity)
	if l.Kind != scene.Sun && !s.now.has("motion.points") {
		s.numbers("position", "position", anywhere(step), widen(position[:]...))
	}
	if s.now.has("target") {
		s.numbers("target", "target", anywhere(step), []float64{0, 0, 0})
	} else if l.Kind != scene.Point {
		s.numbers("direction", "direction", anywhere(0.01), widen(direction[:]...))
	}
	if l.Kind != scene.Sun {
		s.numbers("range", "range", optional(100*step), one(l.Range), keepIntensity)
	}
	switch l.Kind {
	case scene.Sun:
		s.numbers("size", "size", limit{0, 90, 0.05, 0}, one(0))
	case scene.Rect:
		s.numbers("size", "size", positive(), []float64{1, 1}, keepIntensity)
	default:
		s.numbers("size", "size", optional(step), one(0))
	}
	if l.Kind == scene.Spot {
		outer := s.now.numbers("outer_angle", significant(float64(mgl32.RadToDeg(l.OuterCone))))
		s.numbers("cone", "outer_angle", limit{0.1, 90, 0.25, 0}, outer, func(t table, v Value) {
			if inner := t.numbers("inner_angle", 0); inner[0] > v.Numbers[0] {
				t.SetNumbers(t.path("inner_angle"), v.Numbers...)
			}
		})
		s.numbers("inner cone", "inner_angle", limit{0, outer[0], 0.25, 0},
			[]float64{significant(float64(mgl32.RadToDeg(l.InnerCone)))})
	}
	s.flag("shadow", "shadow", true)
	s.flag("mute", "hidden", false)
}

// retype makes a light one of another type, which lights what is near it about as brightly.
func retype(t table, l *scene.Light, kind string, intensity float64, in *scene.Scene, step float64) {
	const sunLux = 3
	side := 100 * step // a fifth of the view
	switch l.Kind {
	case scene.Rect:
		intensity *= float64(l.Width * l.Height)
	case scene.Sun:
		intensity *= side * side
	}
	if kind == "sun" || kind == "rect" || l.Kind == scene.Sun || l.Kind == scene.Rect {
		t.remove("size") // its unit changes
	}
	if kind != "spot" {
		t.remove("inner_angle", "outer_angle", "texture")
	}
	if kind == "point" || kind == "sun" {
		t.remove("target", "direction")
	}
	switch t.Set(t.path("type"), tomledit.Quote(kind)); {
	case kind == "sun":
		t.remove("range", "position")
		t.setVector("direction", rounded(l.Direction(), 1))
		intensity = sunLux / float64(cmp.Or(in.Exposure, 1))
	case !t.has("position") && !t.has("motion.points"):
		bounds := in.Bounds()
		t.setVector("position", rounded(bounds.Center().Add(mgl32.Vec3{1: float32(side)}), float32(side)))
	}
	if kind == "rect" {
		t.SetNumbers(t.path("size"), significant(side/2), significant(side/2))
		intensity /= side * side / 4
	}
	if l.Kind == scene.Rect || l.Kind == scene.Sun || kind == "rect" || kind == "sun" {
		t.SetNumbers(t.path("intensity"), significant(min(intensity, largest)))
	}
}

func (s *sheet) thing(step float64) {
	s.name(s.now.Text(s.now.path("name")))
	if !s.now.has("motion.points") {
		s.numbers("position", "position", anywhere(step), []float64{0, 0, 0})
	}
	s.numbers("rotation", "rotation", anywhere(0.5), []float64{0, 0, 0})
	if s.now.at.List == "shape" {
		s.numbers("size", "size", positive(), []float64{1, 1, 1})
	} else if scale := s.now.numbers("scale", 1, 1, 1); slices.Min(scale) < 0 { // it is mirrored
		s.numbers("scale", "scale", anywhere(0.01), scale)
	} else if slices.Min(scale) == slices.Max(scale) {
		s.numbers("scale", "scale", positive(), scale[:1])
	} else {
		s.numbers("scale", "scale", positive(), scale)
	}
	s.flag("hidden", "hidden", false)
	s.flag("cast", "cast", true)
	if c := s.editor.Chosen; c.Kind == Object && s.now.at.List == "model" {
		s.node(uint32(c.Number))
	}
}

// node adds the switches of one node of a model.
func (s *sheet) node(id uint32) {
	w := s.editor.Stage.Scene.World()
	node, nodes := w.Node(id)
	name, key := nodes[node].Name, strconv.Itoa(node)
	others := func(n rig.NodeInfo) bool { return n.Name == name }
	if _, err := strconv.Atoi(name); err != nil && name != "" && !slices.ContainsFunc(nodes[:node], others) &&
		!slices.ContainsFunc(nodes[node+1:], others) {
		key = name
	}
	s.add(Property{Name: "node casts", Form: Switch, Value: Value{On: w.Casts(id)}}, func(t table, v Value) {
		t.Set(t.at.To("cast_nodes", key), strconv.FormatBool(v.On))
	})
	if name = cmp.Or(name, w.Meshes[w.Keys[id].Mesh()].Name); name == "" {
		return
	}
	hidden := s.now.Texts(s.now.path("hide"))
	s.add(Property{Name: "hide node", Form: Switch, Value: Value{On: slices.Contains(hidden, name)}},
		func(t table, v Value) {
			var names []string
			for _, other := range hidden {
				if other != name {
					names = append(names, tomledit.Quote(other))
				}
			}
			if v.On {
				names = append(names, tomledit.Quote(name))
			}
			if t.Set(t.path("hide"), tomledit.Array(names...)); len(names) == 0 {
				t.remove("hide")
			}
		})
}

func (s *sheet) environment(in *scene.Scene, step float64) {
	sky, fog, exposure := &in.Environment, &in.Environment.Fog, float64(cmp.Or(in.Exposure, 1))
	s.add(Property{Name: "automatic", Form: Switch, Value: Value{On: !s.now.has("exposure")}}, func(t table, v Value) {
		if t.SetNumbers(t.path("exposure"), significant(min(exposure, largest))); v.On {
			t.remove("exposure")
		}
	})
	s.numbers("exposure", "exposure", limit{1e-9, largest, 0, 1e-9}, []float64{exposure})
	s.numbers("sky light", "sky.ambient", limit{0, largest, 0.01, 0}, one(sky.Ambient))
	if s.now.has("sky.environment") {
		s.numbers("strength", "sky.strength", positive(), one(1))
		s.numbers("rotation", "sky.rotation", anywhere(0.5), one(0))
	} else {
		s.color("zenith", "sky.zenith", sky.Zenith)
		s.color("horizon", "sky.horizon", sky.Horizon)
		s.color("ground", "sky.ground", sky.Ground)
	}
	s.numbers("fog", "fog.density", optional(2e-5/step), one(0))
	if s.now.has("fog") {
		s.color("fog color", "fog.color", fog.Color)
		s.numbers("anisotropy", "fog.anisotropy", limit{-0.99, 0.99, 0.01, 0}, one(0))
		s.numbers("falloff", "fog.falloff", optional(50*step), one(0), func(t table, v Value) {
			if v.Numbers[0] == 0 {
				t.remove("fog.height")
			}
		})
	}
}
