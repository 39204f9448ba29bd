package editor

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/tomledit"
)

// largest is the greatest number that an edit writes. A scene file takes a little more.
const largest = 9e8

// A Form is what sort of value a property has.
type Form uint8

// A Color is three linear numbers, and a Pick is a Text that is one of the Options.
const (
	Numbers Form = iota
	Color
	Switch
	Pick
	Text
)

// A Value has the field that its form needs.
type Value struct {
	Numbers []float64
	On      bool
	Text    string
}

// A Property is something about the chosen thing that can be set.
type Property struct {
	Name string
	Form Form
	Value
	Options []string
	// Step is what a pixel of dragging adds to a number. If it is 0, dragging multiplies the number instead, from Least
	// if it is 0 too.
	Step, Least float64
	// Set makes the edit. Numbers that are out of range are brought into it.
	Set func(Value) error
}

// Scrubbed returns what one of the numbers becomes when it is dragged so many pixels to the right.
func (p *Property) Scrubbed(i int, pixels float64) float64 {
	const doubling = 50 // pixels
	if p.Step > 0 {
		return math.Round(p.Numbers[i]/p.Step+pixels) * p.Step
	} else if x := max(p.Numbers[i], p.Least) * math.Exp2(pixels/doubling); x >= p.Least || p.Numbers[i] > 0 &&
		x > p.Numbers[i]/64 {
		return significant(x)
	}
	return 0
}

// A sheet lists properties, from the table that the chosen thing has now.
type sheet struct {
	editor *Editor
	now    table
	all    []Property
}

// A writer is given the table to change, and the new value.
type writer func(t table, v Value)

func (s *sheet) add(p Property, write writer) {
	e := s.editor
	p.Set = func(v Value) error {
		if len(v.Numbers) != len(p.Numbers) || slices.ContainsFunc(v.Numbers, math.IsNaN) {
			return fmt.Errorf("%s needs %d numbers", p.Name, len(p.Numbers))
		} else if v.On == p.On && v.Text == p.Text && slices.Equal(v.Numbers, p.Numbers) {
			return nil
		}
		return e.editChosen(func(t table) error {
			write(t, v)
			return nil
		})
	}
	s.all = append(s.all, p)
}

// A limit is the range of some numbers, and how dragging changes them.
type limit struct{ low, high, step, least float64 }

func anywhere(step float64) limit { return limit{-largest, largest, step, 0} }

// positive is for what cannot be 0, and optional for what is left out when it is.
func positive() limit              { return limit{1e-6, largest, 0, 1e-6} }
func optional(least float64) limit { return limit{0, largest, 0, least} }

// numbers adds a property that is one key. Each of also is done first.
func (s *sheet) numbers(name, key string, in limit, otherwise []float64, also ...writer) {
	p := Property{Name: name, Value: Value{Numbers: s.now.numbers(key, otherwise...)}, Step: in.step, Least: in.least}
	s.add(p, func(t table, v Value) {
		v.Numbers = slices.Clone(v.Numbers)
		for i, x := range v.Numbers {
			v.Numbers[i] = min(max(x, in.low), in.high)
		}
		for _, write := range also {
			write(t, v)
		}
		switch alike := slices.Min(v.Numbers) == slices.Max(v.Numbers); {
		case v.Numbers[0] == 0 && (key == "range" || key == "fog.falloff"): // the file says "none" by leaving them out
			t.remove(key)
		case alike && in == positive() && len(t.Numbers(t.path(key))) <= 1: // one number stands for all
			t.SetNumbers(t.path(key), v.Numbers[0])
		default:
			t.SetNumbers(t.path(key), v.Numbers...)
		}
	})
}

func one(x float32) []float64 { return widen(x) }

// flag adds a switch. It leaves the key out for its default, unless that is written already.
func (s *sheet) flag(name, key string, otherwise bool) {
	on := s.now.Text(s.now.path(key)) == "true" || otherwise && !s.now.has(key)
	s.add(Property{Name: name, Form: Switch, Value: Value{On: on}}, func(t table, v Value) {
		if v.On == otherwise && key == "hidden" {
			t.remove(key)
		} else {
			t.Set(t.path(key), strconv.FormatBool(v.On))
		}
	})
}

// color writes sRGB where that is exact enough, and linear numbers for a colour that is brighter than white or dark.
func (s *sheet) color(name, key string, now mgl32.Vec3) {
	s.add(Property{Name: name, Form: Color, Value: Value{Numbers: widen(now[:]...)}}, func(t table, v Value) {
		var c [3]float64
		for i, x := range v.Numbers {
			c[i] = significant(min(max(x, 0), largest))
		}
		switch brightest := slices.Max(c[:]); {
		case brightest > 1:
			t.Set(t.path(key), "{ linear = "+tomledit.Numbers(c[:]...)+" }")
		case brightest < 0.1:
			t.Set(t.path(key), tomledit.Numbers(c[:]...))
		default:
			t.Set(t.path(key), tomledit.Quote(Hex(v.Numbers)))
		}
	})
}

func (s *sheet) name(now string) {
	s.add(Property{Name: "name", Form: Text, Value: Value{Text: now}}, func(t table, v Value) {
		if v.Text == "" {
			t.remove("name")
		} else {
			t.Set(t.path("name"), tomledit.Quote(v.Text))
		}
		// which may be attached to a model by its name
		for _, list := range strings.Fields("light camera model shape") {
			for i := 0; i < t.Len(list) && t.at.List == "model" && now != ""; i++ {
				if key := (tomledit.Path{List: list, Index: i}).To("attach", "model"); t.Text(key) == now {
					t.Set(key, tomledit.Quote(v.Text))
				}
			}
		}
	})
}

// Properties lists those of the chosen thing. length is about the size of what is in view, for the steps of dragging.
func (e *Editor) Properties(length float32) []Property {
	at, written := e.table()
	s, step := sheet{editor: e, now: table{e.text, at}}, math.Pow(10, math.Round(math.Log10(float64(length)/500)))
	switch {
	case !e.CanEdit():
	case e.Chosen.Kind == Nothing:
		s.environment(e.Stage.Scene, step)
	case e.Chosen.Kind == Light:
		s.light(e.Stage.Scene.Lights()[e.Chosen.Number], step)
	case e.Chosen.Kind == Camera && written:
		if s.name(s.now.Text(at.To("name"))); s.now.has("height") {
			s.numbers("height", "height", positive(), one(1))
		} else {
			s.numbers("fov", "fov", limit{1, 170, 0.25, 0}, one(50))
		}
	case written:
		s.thing(step)
	}
	return s.all
}
