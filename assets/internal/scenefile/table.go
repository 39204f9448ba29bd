package scenefile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/shadowpass/shadowpass/internal/words"
)

// maxNumber bounds every number, far above any real length, time or intensity.
const maxNumber = 1e9

// A table reads typed values, and keeps the file's first mistake.
type table struct {
	*value
	name   string
	first  **placedError
	doubts *[]placedError // what is allowed, but is probably not meant
}

// An interval is the values that a number may have.
type interval struct {
	lo, hi float64
	open   bool // leaves out the ends
}

func between(lo, hi float64) interval { return interval{lo: lo, hi: hi} }
func anything() interval              { return between(-maxNumber, maxNumber) }
func notNegative() interval           { return between(0, maxNumber) }
func positive() interval              { return interval{0, maxNumber, true} }

func (t table) failAt(offset int, format string, args ...any) {
	if *t.first == nil {
		*t.first = &placedError{offset, fmt.Sprintf(format, args...)}
	}
}

// fail reports a key at its line, or at the table's if it is absent.
func (t table) fail(key, format string, args ...any) {
	offset := t.offset
	if v := t.fields[key]; v != nil {
		offset = v.offset
	}
	t.failAt(offset, "%s%s %s", t.name, key, fmt.Sprintf(format, args...))
}

// allow reports any key that is not among the given ones, which are separated by spaces.
func (t table) allow(keys string) table {
	valid := strings.Fields(keys)
	for _, key := range t.keys {
		if !slices.Contains(valid, key) {
			t.failAt(t.fields[key].offset, "unknown key %.60q; %s", t.name+key, words.Suggest(key, valid))
		}
	}
	return t
}

func (t table) has(key string) bool { return t.fields[key] != nil }

func (t table) require(keys ...string) {
	for _, key := range keys {
		if !t.has(key) {
			t.fail(key, "is missing")
		}
	}
}

// forbid reports keys that are valid elsewhere but would be ignored here.
func (t table) forbid(why string, keys ...string) {
	for _, key := range keys {
		if t.has(key) {
			t.fail(key, "does not apply %s", why)
		}
	}
}

// table returns a section, which is empty if absent.
func (t table) table(key string) table {
	v := t.fields[key]
	if v != nil && !v.isTable() {
		t.fail(key, "must be one table, as in [%s%s]", t.name, key)
	}
	if v == nil || !v.isTable() {
		v = newTable(t.offset)
	}
	return table{v, t.name + key + ".", t.first, t.doubts}
}

func (t table) tables(key string) (list []table) {
	v := t.fields[key]
	if v == nil {
		return nil
	}
	if v.kind != unstable.Array || slices.ContainsFunc(v.items, func(item *value) bool { return !item.isTable() }) {
		t.fail(key, "must be a list of tables, as in [[%s%s]]", t.name, key)
		return nil
	}
	for _, item := range v.items {
		list = append(list, table{item, t.name + key + ".", t.first, t.doubts})
	}
	return list
}

func (v *value) number() (x float64, ok bool) {
	if v.kind == unstable.Integer {
		n, err := strconv.ParseInt(v.text, 0, 64)
		return float64(n), err == nil
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(v.text, "_", ""), 64)
	return x, err == nil && v.kind == unstable.Float
}

func (t table) numberIn(key string, v *value, in interval) float64 {
	x, ok := v.number()
	switch {
	case !ok:
		t.fail(key, "must be a number")
	case in.open && !(float32(x) > float32(in.lo) && x < in.hi):
		t.fail(key, "must be above %g and below %g, not %.30s", in.lo, in.hi, v.text)
	case !(x >= in.lo && x <= in.hi):
		t.fail(key, "must be from %g to %g, not %.30s", in.lo, in.hi, v.text)
	default:
		return x
	}
	return max(in.lo, min(1, in.hi)) // harmless, while reading goes on
}

func (t table) number(key string, otherwise float64, in interval) float64 {
	if v := t.fields[key]; v != nil {
		return t.numberIn(key, v, in)
	}
	return otherwise
}

func (t table) float(key string, otherwise float32, in interval) float32 {
	return float32(t.number(key, float64(otherwise), in))
}

func (t table) radians(key string, otherwise float32, in interval) float32 {
	return mgl32.DegToRad(t.float(key, otherwise, in))
}

func (t table) whole(key string, otherwise int, in interval) int {
	x := t.number(key, float64(otherwise), in)
	if x != math.Trunc(x) {
		t.fail(key, "must be a whole number")
	}
	return int(x)
}

func (t table) flag(key string, otherwise bool) bool {
	v := t.fields[key]
	if v == nil {
		return otherwise
	}
	if v.kind != unstable.Bool {
		t.fail(key, "must be true or false")
	}
	return v.text == "true"
}

func (t table) string(key string) string {
	v := t.fields[key]
	if v == nil {
		return ""
	}
	if v.kind != unstable.String {
		t.fail(key, "must be text in quotes")
	}
	return v.text
}

// strings takes one text, or a list of them.
func (t table) strings(key string) (list []string) {
	v := t.fields[key]
	if v == nil {
		return nil
	}
	items := v.items
	if v.kind != unstable.Array {
		items = []*value{v}
	}
	for _, item := range items {
		if item.kind != unstable.String || item.text == "" {
			t.fail(key, "must be a list of names in quotes")
		}
		list = append(list, item.text)
	}
	return list
}

// nameOrNumber returns text, or a whole number as text, or "" if the key is absent.
func (t table) nameOrNumber(key string) string {
	if v := t.fields[key]; v != nil && v.kind != unstable.String {
		return strconv.Itoa(t.whole(key, 0, notNegative()))
	}
	return t.string(key)
}

// choice returns the option that a key gives in any letter case, or "" if the key is absent.
func (t table) choice(key string, options ...string) string {
	if !t.has(key) {
		return ""
	}
	text := t.string(key)
	i := words.Choose(text, options)
	if i < 0 {
		t.fail(key, "cannot be %.60q; %s", text, words.Suggest(text, options))
		return ""
	}
	return options[i]
}

func (t table) vectorIn(key string, v *value, in interval) (out mgl32.Vec3) {
	if len(v.items) != len(out) {
		t.fail(key, "must be three numbers, as in [0, 1, 0]")
		return mgl32.Vec3{1, 1, 1}
	}
	for i, item := range v.items {
		out[i] = float32(t.numberIn(key, item, in))
	}
	return out
}

func (t table) vector(key string, otherwise mgl32.Vec3) mgl32.Vec3 {
	if v := t.fields[key]; v != nil {
		return t.vectorIn(key, v, anything())
	}
	return otherwise
}

func (t table) direction(key string, otherwise mgl32.Vec3) mgl32.Vec3 {
	v := t.vector(key, otherwise)
	if v.Len() < 1e-12 {
		t.fail(key, "must not be zero")
		v = otherwise
	}
	return v.Normalize()
}

// extent reads three numbers, or one that stands for all three.
func (t table) extent(key string, otherwise mgl32.Vec3, in interval) mgl32.Vec3 {
	v := t.fields[key]
	if v == nil {
		return otherwise
	}
	if v.kind == unstable.Array {
		return t.vectorIn(key, v, in)
	}
	x := float32(t.numberIn(key, v, in))
	return mgl32.Vec3{x, x, x}
}

// sides reads a width and a height, or one number that stands for both. They default to 1.
func (t table) sides(key string) (width, height float32) {
	v, in := t.fields[key], between(1e-6, maxNumber)
	switch {
	case v == nil || v.kind != unstable.Array:
		width = t.float(key, 1, in)
		return width, width
	case len(v.items) != 2:
		t.fail(key, "must be a width and a height, as in [2, 1]")
		return 1, 1
	}
	return float32(t.numberIn(key, v.items[0], in)), float32(t.numberIn(key, v.items[1], in))
}
