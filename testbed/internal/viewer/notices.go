//go:build cgo

package viewer

import (
	"fmt"
	"slices"
	"time"
)

const (
	messageTime = 6 * time.Second
	maxMessages = 5
)

// A problem is a kind of error that stays on show until it is mended.
type problem uint8

const (
	sceneProblem problem = iota
	shaderProblem
	saveProblem
	watchProblem
	drawProblem
)

// notices are what the window has to say. Each is printed too.
type notices struct {
	say      func(string)
	messages []message
	problems [drawProblem + 1]string
	changed  bool // since the last expire
}

type message struct {
	topic, text string
	until       time.Time
}

// tell shows a message for a while.
func (n *notices) tell(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	n.update(text, text)
}

// update is tell for a message that takes the place of the last one on its topic.
func (n *notices) update(topic, text string) {
	n.say(text)
	n.changed = true
	n.messages = slices.DeleteFunc(n.messages, func(m message) bool { return m.topic == topic })
	n.messages = n.messages[max(len(n.messages)+1-maxMessages, 0):]
	n.messages = append(n.messages, message{topic, text, time.Now().Add(messageTime)})
}

// report keeps a problem on show until it is reported as nil.
func (n *notices) report(kind problem, err error) {
	text := ""
	if err != nil {
		text = err.Error()
	}
	if text != "" && (text != n.problems[kind] || kind < watchProblem) {
		n.say(text)
	}
	n.problems[kind], n.changed = text, n.changed || text != n.problems[kind]
}

// expire drops the messages whose time is up, and reports whether anything has changed since it was last called.
func (n *notices) expire() (changed bool) {
	before := len(n.messages)
	n.messages = slices.DeleteFunc(n.messages, func(m message) bool { return time.Now().After(m.until) })
	changed, n.changed = n.changed || len(n.messages) < before, false
	return changed
}
