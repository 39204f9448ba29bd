package tomledit

import (
	"maps"
	"slices"
)

// Merge makes in theirs the changes that lead from base to mine, and leaves the rest of theirs as it is. lists names
// the arrays of tables at the top.
//
// It returns the values that both have changed differently, and the tables of those lists that one has changed and the
// other removed. The numbers of tables are as in theirs, or in base if theirs lacks them. Each is made as in mine if
// keepMine is set.
func Merge(base, mine, theirs *Document, lists []string, keepMine bool) (conflicts []Path) {
	m := merger{base, mine, theirs, keepMine, nil}
	m.table(Path{}, Path{}, Path{}, lists)
	for _, list := range lists {
		m.list(list)
	}
	return m.conflicts
}

type merger struct {
	base, mine, theirs *Document
	keepMine           bool
	conflicts          []Path
}

// conflict notes one, and reports whether mine wins.
func (m *merger) conflict(p Path) bool {
	m.conflicts = append(m.conflicts, p)
	return m.keepMine
}

func (d *Document) valueAt(p Path) string {
	if !d.Has(p) {
		return ""
	}
	return d.joined(d.find(p))
}

// table merges one key by key, given where it is in each document.
func (m *merger) table(inBase, inMine, inTheirs Path, skip []string) {
	keys := slices.Concat(m.mine.find(inMine).keys, m.base.find(inBase).keys)
	for i, key := range keys {
		if slices.Contains(skip, key) || slices.Index(keys, key) < i {
			continue
		}
		old, own, other := inBase.To(key), inMine.To(key), inTheirs.To(key)
		switch was, mine, theirs := m.base.valueAt(old), m.mine.valueAt(own), m.theirs.valueAt(other); {
		case mine == was || mine == theirs:
		case len(m.mine.find(own).keys) > 0 && len(m.theirs.find(other).keys) > 0:
			m.table(old, own, other, nil)
		case theirs != was && !m.conflict(other):
		case mine == "":
			m.theirs.Delete(other)
		case theirs == "" && other.List == "" && len(other.Keys) == 1 && len(m.mine.find(own).keys) > 0:
			m.theirs.addSection(len(m.theirs.text), "["+dotted(key)+"]", m.mine.Fields(own))
		default:
			m.theirs.Set(other, mine)
		}
	}
}

func (d *Document) entries(list string) []string {
	all := make([]string, d.Len(list))
	for i := range all {
		all[i] = inlineTable(d.Fields(Path{List: list, Index: i}))
	}
	return all
}

// list merges table by table.
func (m *merger) list(list string) {
	was, mine, theirs := m.base.entries(list), m.mine.entries(list), m.theirs.entries(list)
	inMine, inTheirs := match(m.base, m.mine, list, was, mine), match(m.base, m.theirs, list, was, theirs)
	var deleted []int
	kept := make([]bool, len(mine))
	for i, entry := range was {
		own, other := Path{List: list, Index: inMine[i]}, Path{List: list, Index: inTheirs[i]}
		switch {
		case own.Index < 0:
			if other.Index >= 0 && (theirs[other.Index] == entry || m.conflict(other)) {
				deleted = append(deleted, other.Index)
			}
			continue
		case mine[own.Index] == entry:
		case other.Index >= 0:
			m.table(Path{List: list, Index: i}, own, other, nil)
		case m.conflict(Path{List: list, Index: i}):
			continue // so that it is added
		}
		kept[own.Index] = true
	}
	slices.Sort(deleted)
	for _, i := range slices.Backward(deleted) {
		m.theirs.Delete(Path{List: list, Index: i})
	}
	added := map[string]int{} // how many of each table theirs has gained; one that both have added is added once
	for _, entry := range theirs {
		added[entry]++
	}
	for _, i := range inTheirs {
		if i >= 0 {
			added[theirs[i]]--
		}
	}
	for i, entry := range mine {
		switch {
		case kept[i]:
		case added[entry] > 0:
			added[entry]--
		default:
			m.theirs.Append(list, m.mine.Fields(Path{List: list, Index: i})...)
		}
	}
}

// match returns the number that each table of a list has in a later document, or -1. Tables that are the same are
// paired in order. The rest are paired by the fields that they share, the likest first.
func match(base, later *Document, list string, was, now []string) []int {
	free, found := map[string][]int{}, slices.Repeat([]int{-1}, len(was))
	for i, entry := range now {
		free[entry] = append(free[entry], i)
	}
	for i, entry := range was {
		if same := free[entry]; len(same) > 0 {
			found[i], free[entry] = same[0], same[1:]
		}
	}
	left := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(free))...)))
	const most = 200 // to compare with each, so that the time stays in proportion when everything has changed
	type pair struct{ was, now, shared int }
	var pairs []pair
	rank := 0
	for i := range was {
		if found[i] >= 0 {
			continue
		}
		fields, first := base.Fields(Path{List: list, Index: i}), max(min(rank-most/2, len(left)-most), 0)
		for _, j := range left[first:min(len(left), first+most)] {
			common := slices.DeleteFunc(later.Fields(Path{List: list, Index: j}),
				func(f Field) bool { return !slices.Contains(fields, f) })
			pairs = append(pairs, pair{i, j, len(common)})
		}
		rank++
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return b.shared - a.shared })
	taken := map[int]bool{}
	for _, p := range pairs {
		if p.shared > 0 && found[p.was] < 0 && !taken[p.now] {
			found[p.was], taken[p.now] = p.now, true
		}
	}
	return found
}
