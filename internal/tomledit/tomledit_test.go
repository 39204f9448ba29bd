package tomledit_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/shadowpass/shadowpass/internal/tomledit"
)

type (
	document = tomledit.Document
	path     = tomledit.Path
)

func parse(t *testing.T, text string) *document {
	t.Helper()
	d, err := tomledit.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func light(i int, keys ...string) path { return path{List: "light", Index: i, Keys: keys} }

func top(keys ...string) path { return path{Keys: keys} }

func TestAnEditChangesNothingElse(t *testing.T) {
	set := func(p path, value string) func(*document) { return func(d *document) { d.Set(p, value) } }
	remove := func(p path) func(*document) { return func(d *document) { d.Delete(p) } }
	add := func(d *document) { d.Append("light", tomledit.Field{Key: "n", Value: "9"}) }
	for _, c := range []struct {
		before string
		edit   func(*document)
		after  string
	}{
		{"a  =  1 # one\n", set(top("a"), "2"), "a  =  2 # one\n"},
		{"\uFEFFa = 'x'", set(top("b"), "true"), "\uFEFFa = 'x'\nb = true"},
		{"a = 1 # c\n[t]\n", set(top("b"), "2"), "a = 1 # c\nb = 2\n[t]\n"},
		{"a = 1\n", set(top("sky", "k"), "2"), "a = 1\n\n[sky]\nk = 2\n"},
		{"sky.a = 1\n[t]\n", set(top("sky", "k"), "2"), "sky.a = 1\nsky.k = 2\n[t]\n"},
		{"sky = {}", set(top("sky", "k"), "2"), "sky = { k = 2 }"},
		{"[[ light ]] # c\n  a = 1\n\n# next\n[t]", set(light(0, "m", "x y"), "2"),
			"[[ light ]] # c\n  a = 1\n  m = { \"x y\" = 2 }\n\n# next\n[t]"},
		{"[[light]]\n[light.c]\nk = 1\n", set(light(0, "c"), "2"), "[[light]]\nc = 2\n"},
		{"p = [1.0,  2e0, # y\n 0x3]", func(d *document) { d.SetNumbers(top("p"), 1, 2.5, 3) },
			"p = [1.0,  2.5, # y\n 0x3]"},
		{"light = [{ a = '}', b = 2 }]", set(light(0, "c"), "3"), "light = [{ a = '}', b = 2, c = 3 }]"},
		{"light = [{ a = 1, b = 2 }]", remove(light(0, "a")), "light = [{ b = 2 }]"},
		{"light = [{ a = 1, b = 2 }]", remove(light(0, "b")), "light = [{ a = 1 }]"},
		{"light = [\n  { a = 1 }, # c\n  { a = 2 },\n]", remove(light(1)), "light = [\n  { a = 1 }, # c\n]"},
		{"v = 1\n\n[[light]]\na = 1 # why\n[light.m]\nb = 2\n\n[t]\n", remove(light(0)), "v = 1\n# why\n\n[t]\n"},
		{"light = [\n  { a = 1 } # c\n]", add, "light = [\n  { a = 1 }, # c\n  { n = 9 }\n]"},
		{"light = [\n  { a = 1 },\n]", add, "light = [\n  { a = 1 },\n  { n = 9 },\n]"},
		{"[[light]]\na = 1 # why\n[t]\n", add, "[[light]]\na = 1 # why\n\n[[light]]\nn = 9\n[t]\n"},
		{"[[light]] # why\n", add, "[[light]] # why\n\n[[light]]\nn = 9\n"},
		{"a = 1 # why", add, "a = 1 # why\n\n[[light]]\nn = 9"},
		{"a = 1 # why\n", set(top("sky", "k"), "2"), "a = 1 # why\n\n[sky]\nk = 2\n"},
		{"light = []", add, "light = [{ n = 9 }]"},
		{"[[light]]\n[light.m]\na = 1\n\n# c\n[t]\n", add,
			"[[light]]\n[light.m]\na = 1\n\n[[light]]\nn = 9\n\n# c\n[t]\n"},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			before, after := strings.ReplaceAll(c.before, "\n", ending), strings.ReplaceAll(c.after, "\n", ending)
			d := parse(t, before)
			if c.edit(d); (d.Err() != nil || string(d.Bytes()) != after) && strings.Contains(before+"\n", ending) {
				t.Errorf("%q became %q, not %q; %v", before, d.Bytes(), after, d.Err())
			}
		}
	}
}

func TestMergeKeepsBothSidesChanges(t *testing.T) {
	const base = "e = 1\nlight = [{ n = 1, p = 1 }, { n = 2, p = 2 }, { n = 3, p = 3 }]\n"
	change := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(base) }
	for _, c := range []struct {
		mine, theirs, want string
		conflicts          int
	}{
		{change("p = 2", "p = 9"), change("[{", "[{ n = 0 }, {", "e = 1", "e = 2 # c"),
			change("p = 2", "p = 9", "[{", "[{ n = 0 }, {", "e = 1", "e = 2 # c"), 0},
		{change("{ n = 1, p = 1 }, ", "", "}]", "}, { k = 4 }]"), change("p = 3", "p = 8"),
			change("{ n = 1, p = 1 }, ", "", "p = 3 }]", "p = 8 }, { k = 4 }]"), 0},
		{change("p = 2", "p = 9"), change("n = 2", "n = 2, c = 5"), change("n = 2, p = 2", "n = 2, c = 5, p = 9"), 0},
		{base + "[sky]\na = 1\n", base + "[sky]\nb = 2\n", base + "[sky]\nb = 2\na = 1\n", 0},
		{change("p = 2", "p = 9", "e = 1", "e = 3"), change("p = 2", "p = 7", "e = 1", "e = 2"),
			change("p = 2", "p = 9", "e = 1", "e = 3"), 2},
		{change("p = 3", "p = 9"), change(", { n = 3, p = 3 }", ""), change("p = 3", "p = 9"), 1},
		{change("}]", "}, { k = 4 }]"), change("}]", "}, { k = 4 }]"), change("}]", "}, { k = 4 }]"), 0},
		{change("}]", "}, { k = 4 }, { k = 4 }]"), change("[{", "[{ k = 4 }, {"),
			change("[{", "[{ k = 4 }, {", "}]", "}, { k = 4 }]"), 0},
		{change("}]", "}, { n = 1, p = 1 }]"), base, change("}]", "}, { n = 1, p = 1 }]"), 0},
	} {
		for _, keepMine := range []bool{true, false} {
			d, want := parse(t, c.theirs), c.want
			conflicts := tomledit.Merge(parse(t, base), parse(t, c.mine), d, []string{"light"}, keepMine)
			if !keepMine && c.conflicts > 0 {
				want = c.theirs
			}
			if len(conflicts) != c.conflicts || string(d.Bytes()) != want {
				t.Errorf("%q and %q gave %q with %v, not %q", c.mine, c.theirs, d.Bytes(), conflicts, want)
			}
		}
	}
}

// Each side keeps, changes or removes each table, and theirs is shuffled. The oracle merges each table by itself.
func TestMergeFollowsTablesThatAreRemovedOrReordered(t *testing.T) {
	for seed := range uint64(200) {
		r, keepMine := rand.New(rand.NewPCG(seed, 1)), seed%2 == 0
		var base, mine, theirs, want []string
		wantConflicts := 0
		for n := range 5 {
			table := func(p int) string { return fmt.Sprintf("[[light]]\nn = %d\np = %d\n", n, 10*n+p) }
			versions := []string{table(0), "", table(1), table(2)}
			own, other := versions[r.IntN(4)], versions[r.IntN(4)]
			conflict, merged := own != table(0) && other != table(0) && own != other, own
			if conflict {
				wantConflicts++
			}
			if own == table(0) || conflict && !keepMine {
				merged = other
			}
			base, mine, theirs = append(base, table(0)), append(mine, own), append(theirs, other)
			want = append(want, merged)
		}
		r.Shuffle(len(theirs), func(i, j int) { theirs[i], theirs[j] = theirs[j], theirs[i] })
		join := func(tables []string) *document { return parse(t, "v = 1\n"+strings.Join(tables, "")) }
		sorted := func(d *document) (tables []string) {
			for i := range d.Len("light") {
				tables = append(tables, fmt.Sprint(d.Fields(light(i))))
			}
			return slices.Sorted(slices.Values(tables))
		}
		d := join(theirs)
		conflicts := tomledit.Merge(join(base), join(mine), d, []string{"light"}, keepMine)
		if d.Err() != nil || len(conflicts) != wantConflicts || !slices.Equal(sorted(d), sorted(join(want))) {
			t.Fatalf("seed %d: %q and %q gave %q with %v, not %q with %d conflicts; %v", seed, mine, theirs, d.Bytes(),
				conflicts, want, wantConflicts, d.Err())
		}
	}
}

// The oracle is go-toml's decoder: an edit of the text must be that edit of the values.
func FuzzEdits(f *testing.F) {
	f.Add("v = 1\r\n[[light]]\r\n'a' = [1, # c\r\n 2]\r\nm.b = \"\"\"x\"\"\"\r\n[[light]]", "a", "say \"é\"\n\x7f'")
	f.Add("light = [ # c\n{a={b=1},m.k=1979-05-27 07:32:00Z}\n,{}]\n[sky]", "m", "\\")
	f.Fuzz(func(t *testing.T, text, key, value string) {
		type tables struct {
			Light []map[string]any `toml:"light"`
		}
		var want, got tables
		d, err := tomledit.Parse([]byte(text))
		if toml.Unmarshal([]byte(text), &want) != nil || len(want.Light) == 0 || d.Len("light") != len(want.Light) ||
			!utf8.ValidString(key+" "+value) || strings.Contains(strings.ToLower(text), "nan") {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		d.Append("light", d.Fields(light(0))...)
		d.Set(light(len(want.Light), key), tomledit.Quote(value))
		d.Delete(light(0))
		last := map[string]any{}
		maps.Copy(last, want.Light[0])
		last[key] = value
		want.Light = append(want.Light[1:], last)
		err = cmp.Or(d.Err(), toml.Unmarshal(d.Bytes(), &got))
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q is %v, not %v; %v", d.Bytes(), got, want, err)
		}
	})
}

func TestAnEditDoesNotMoveToALikeTable(t *testing.T) {
	base := parse(t, "light = [{ k = 1, p = 1 }, { k = 1, p = 2 }]")
	mine, theirs := parse(t, "light = [{ k = 1, p = 1, e = 7 }, { k = 1, p = 2 }]"), "light = [{ k = 1, p = 2, r = 9 }]"
	d := parse(t, theirs)
	if conflicts := tomledit.Merge(base, mine, d, []string{"light"}, false); len(conflicts) != 1 ||
		string(d.Bytes()) != theirs {
		t.Errorf("it gave %s with %v", d.Bytes(), conflicts)
	}
}
