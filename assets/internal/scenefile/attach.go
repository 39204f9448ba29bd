package scenefile

import (
	"slices"

	"github.com/shadowpass/shadowpass/internal/words"
)

// An Attachment fixes a thing to a joint of a model. Copy i of the thing goes on copy i of the model.
type Attachment struct {
	Group int // among the file's
	Count int // of that group
	Joint string
	Where string
}

// attachment returns nil if a table has none. The models' names and counts are read ahead, so order does not matter.
func (r *reader) attachment(t table) *Attachment {
	if !t.has("attach") {
		return nil
	}
	at := t.table("attach").allow("model joint")
	at.require("model", "joint")
	name := at.string("model")
	carrier, ok := r.models[name]
	if !ok {
		var names []string
		for name := range r.models {
			names = append(names, name)
		}
		slices.Sort(names)
		at.fail("model", "cannot be %q, which no [[model]] is named; %s", name, words.Suggest(name, names))
	} else if carrier.Group < 0 {
		at.fail("model", "cannot be %q, since several have that name", name)
	}
	carrier.Joint, carrier.Where = at.string("joint"), r.where(t.fields["attach"].offset)
	return &carrier
}

func (r *reader) nameModels(t table) {
	r.models = map[string]Attachment{}
	models := t.tables("model")
	for i, m := range models {
		name := m.string("name")
		if _, taken := r.models[name]; taken {
			i = -1
		}
		if name != "" {
			r.models[name] = Attachment{Group: i, Count: m.whole("count", 1, between(0, maxCopies))}
		}
	}
	// A model that is attached has as many copies as what carries it. A ring of them is refused when it is made.
	seen := map[string]bool{}
	var count func(name string) int
	count = func(name string) int {
		m, ok := r.models[name]
		if ok && m.Group >= 0 && !seen[name] && models[m.Group].has("attach") {
			seen[name] = true
			m.Count = count(models[m.Group].table("attach").string("model"))
			r.models[name] = m
		}
		return m.Count
	}
	for _, m := range models {
		count(m.string("name"))
	}
}
