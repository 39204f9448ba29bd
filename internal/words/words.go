// Package words helps to write messages about names that came from a user or a file.
package words

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxListed = 24

// Suggest ends a message about an unknown name: it gives the nearest valid one and, unless
// that is very near, lists them.
func Suggest(name string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(name, a) - distance(name, b) })
	if distance(name, nearest) <= max(len(name)/3, 1) {
		return fmt.Sprintf("did you mean %.80q?", nearest)
	}
	list := strings.Join(valid[:min(len(valid), maxListed)], ", ")
	if len(valid) > maxListed {
		list += fmt.Sprintf(" and %d more", len(valid)-maxListed)
	}
	return fmt.Sprintf("the nearest is %.80q, of: %.2000s", nearest, Line(list))
}

// distance counts the insertions, deletions, changes and swaps between the starts of two names, ignoring case.
func distance(from, to string) int {
	const limit = 64
	a, b := strings.ToLower(from[:min(len(from), limit)]), strings.ToLower(to[:min(len(to), limit)])
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			d[i][j] = max(i, j)
			if i == 0 || j == 0 {
				continue
			}
			d[i][j] = min(d[i-1][j], d[i][j-1], d[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				d[i][j] = d[i-1][j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}

// Choose returns the index of a text in a fixed set of words, in any letter case, or -1. An exact match comes first.
func Choose(text string, options []string) int {
	if i := slices.Index(options, text); i >= 0 {
		return i
	}
	return slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, text) })
}

// Pick returns the index that a text means: a name among the given ones, or else a number.
// kind is the word for one of them, such as "clip".
func Pick(kind, text string, names []string) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && n >= 0 && n < len(names) {
		return n, nil
	} else if i := slices.Index(names, text); i >= 0 {
		return i, nil
	} else if err == nil {
		return 0, fmt.Errorf("there is no %s %d: there are %d, numbered from 0", kind, n, len(names))
	}
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	if len(named) == 0 && len(names) > 0 {
		return 0, fmt.Errorf("there is no %s %.80q: none has a name, so give a number from 0 to %d",
			kind, text, len(names)-1)
	}
	return 0, fmt.Errorf("there is no %s %.80q; %s", kind, text, Suggest(text, named))
}

// Printable escapes whatever could command a terminal or reorder its text. It keeps newlines and tabs.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Printable for text that must stay on one line.
func Line(text string) string {
	return strings.NewReplacer("\n", `\n`, "\u2028", `\u2028`, "\u2029", `\u2029`).Replace(Printable(text))
}
