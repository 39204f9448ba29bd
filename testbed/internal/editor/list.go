package editor

import (
	"cmp"
	"slices"
	"strings"
)

// A Row is a line of the list of what is in the scene.
type Row struct {
	Choice
	// Cost is the milliseconds of a light's maps, or the triangles of an object.
	Cost float64
}

// A list keeps the objects' rows, since there may be hundreds of thousands and no edit changes their names much.
type list struct {
	names   []string // by id, in lower case
	groups  []string // the names that those were made with
	search  string
	byCost  bool
	objects []Row
}

// Rows returns the things whose names hold every word of a search, in any letter case. The first are the lights,
// cameras, models and shapes, and the second the objects. The latter must not be changed. lightCosts is by number.
func (e *Editor) Rows(search string, byCost bool, lightCosts []float64) (few, objects []Row) {
	s, words := e.Stage.Scene, strings.Fields(strings.ToLower(search))
	matches := func(name string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	}
	order := func(rows []Row) []Row {
		if byCost {
			slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Cost, a.Cost) })
		}
		return rows
	}
	var groups []string
	for kind, count := range [...]int{Nothing: 1, Light: len(s.Lights()), Camera: len(s.Cameras()),
		Group: len(e.groups())} {
		for i := range count {
			row := Row{Choice: Choice{Kind(kind), i}}
			name := e.Name(row.Choice)
			if row.Kind == Group {
				groups = append(groups, name)
			} else if row.Kind == Light && i < len(lightCosts) {
				row.Cost = lightCosts[i]
			}
			if len(words) == 0 || matches(strings.ToLower(name)) {
				few = append(few, row)
			}
		}
	}
	l, w := &e.list, s.World()
	if len(l.names) != len(w.Keys) || !slices.Equal(l.groups, groups) {
		*l = list{names: make([]string, len(w.Keys)), groups: groups}
		for id := range l.names {
			// A shape is one object, so its own row stands for it.
			if entry, _ := e.group(Choice{Object, id}); e.exists(Choice{Object, id}) &&
				(entry.List != "shape" || len(entry.Copies) > 1) {
				l.names[id] = strings.ToLower(e.Name(Choice{Object, id}))
			}
		}
	} else if l.search == search && l.byCost == byCost {
		return order(few), l.objects
	}
	l.search, l.byCost, l.objects = search, byCost, nil
	for id, name := range l.names {
		if name != "" && matches(name) && e.exists(Choice{Object, id}) {
			l.objects = append(l.objects, Row{Choice{Object, id},
				float64(len(w.Meshes[w.Keys[id].Mesh()].Indices) / 3)})
		}
	}
	return order(few), order(l.objects)
}

// Pick returns the choice that clicking an object makes, which is that of its row.
func (e *Editor) Pick(id uint32) Choice {
	c := Choice{Object, int(id)}
	if entry, _ := e.group(c); entry.List == "shape" && len(entry.Copies) == 1 {
		return Choice{Group, e.text.Len("model") + entry.Index}
	}
	return c
}

// Object returns the id of the chosen object, or of the only one that the chosen shape has.
func (e *Editor) Object() (id uint32, ok bool) {
	if entry, _ := e.group(e.Chosen); e.Chosen.Kind == Group && entry.List == "shape" && len(entry.Copies) == 1 {
		for id := range e.Stage.Scene.IDs(entry.Copies[0]) {
			return id, true
		}
	}
	return uint32(e.Chosen.Number), e.Chosen.Kind == Object
}
