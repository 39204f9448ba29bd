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
	for i, m := range t.tables("model") {
		name := m.string("name")
		if _, taken := r.models[name]; taken {
			i = -1
		}
		if name != "" {
			r.models[name] = Attachment{Group: i, Count: m.whole("count", 1, between(0, maxCopies))}
		}
	}
}
