// Package glsl finds out what a user's GLSL declares and uses, and keeps its names apart from ours.
package glsl

import (
	"regexp"
	"slices"
	"strings"
)

// Prefix goes before each name that a user's code declares, so that it may be the same as one of ours.
const Prefix = "user0_"

// Code is a user's GLSL, and the name of its file.
type Code struct{ Name, Text string }

// A token is a word, or any other character, outside the comments.
type token struct {
	text        string
	end         int
	word        bool
	member      bool // it follows a dot
	inDirective bool
}

func (c Code) tokens() (list []token) {
	pattern := regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|\\\r?\n|\w+|\n|\S`)
	directive := false
	for _, at := range pattern.FindAllStringIndex(c.Text, -1) {
		switch text := c.Text[at[0]:at[1]]; {
		case text == "\n":
			directive = false
		case len(text) == 1 || text[0] != '/' && text[0] != '\\':
			directive = directive || text == "#"
			first := text[0] | ' '
			list = append(list, token{
				text: text, end: at[1], word: first >= 'a' && first <= 'z' || text[0] == '_',
				member: len(list) > 0 && list[len(list)-1].text == ".", inDirective: directive,
			})
		}
	}
	return list
}

// Names is what code says.
type Names struct {
	Declared map[string]bool // outside any function: uniforms, constants, functions, structs and macros
	Used     map[string]bool // anywhere, even as a member
}

// Names reads the code. It need not be valid.
func (c Code) Names() Names { return namesOf(c.tokens()) }

func namesOf(tokens []token) Names {
	builtIn := regexp.MustCompile(`^(float|double|u?int|bool|[biud]?vec[234]|d?mat[234](x[234])?|[iu]?sampler\dD\w*)$`)
	n, depth, before := Names{map[string]bool{}, map[string]bool{}}, 0, token{}
	for i, t := range tokens {
		n.Used[t.text] = true
		switch {
		case t.inDirective:
			if t.word && i >= 2 && tokens[i-1].text == "define" && tokens[i-2].text == "#" {
				n.Declared[t.text] = true
			}
			continue
		case t.text == "(" || t.text == "{":
			depth++
		case t.text == ")" || t.text == "}":
			depth--
		case t.word && depth == 0 && (before.word || before.text == "," || before.text == "]") && i+1 < len(tokens):
			if slices.Contains(strings.Fields("( ; = [ , {"), tokens[i+1].text) && !builtIn.MatchString(t.text) {
				n.Declared[t.text] = true
			}
		}
		before = t
	}
	return n
}

// Prefixed returns the code with [Prefix] before each name that it declares. Every line keeps its number.
func (c Code) Prefixed() string {
	var out strings.Builder
	tokens, done := c.tokens(), 0
	declared, inStruct := namesOf(tokens).Declared, false
	for i, t := range tokens {
		inStruct = inStruct && t.text != "}" || t.text == "{" && i >= 2 && tokens[i-2].text == "struct"
		field := inStruct && i+1 < len(tokens) && !tokens[i+1].word && tokens[i-1].text != "["
		if start := t.end - len(t.text); declared[t.text] && !t.member && !field {
			out.WriteString(c.Text[done:start] + Prefix)
			done = start
		}
	}
	return regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version.*`).ReplaceAllString(out.String()+c.Text[done:], "")
}
