//go:build cgo

package viewer

import (
	"image"

	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// A question holds up all other input. Enter gives its first answer, and Esc cancels.
type question struct {
	text    string
	answers []answer
	column  ui.Column
}

type answer struct {
	label string
	do    func()
}

func (s *state) ask(text string, answers ...answer) {
	s.Say(text)
	s.question, s.repaint = &question{text: text, answers: append(answers, answer{"Cancel", func() {}})}, true
}

func (s *state) answer(i int) {
	if q := s.question; q != nil {
		s.question, s.repaint = nil, true
		q.answers[i].do()
	}
}

func (s *state) drawQuestion(u *ui.UI) {
	q := s.question
	if q == nil {
		return
	}
	u.Rect(u.Bounds, ui.Backdrop&^0xff|0x90)
	u.Add(ui.Control{Name: "question shade", Rect: u.Bounds, Wheel: func(float64) {}})
	width, c := min(u.Px(380), u.Bounds.Dx()), &q.column
	left := (u.Bounds.Dx() - width) / 2
	c.Begin(u, "question", image.Rect(left, u.Bounds.Dy()/3, left+width, u.Bounds.Dy()))
	for _, line := range u.Wrap(q.text, c.Row(4).Dx(), 6) {
		u.Text(c.Row(20), line, ui.Left, ui.Ink)
	}
	c.Row(6)
	var labels []string
	for _, a := range q.answers {
		labels = append(labels, a.label)
	}
	c.Buttons(labels, func(i int) {
		if s.question == q {
			s.answer(i)
		}
	})
	c.End()
	s.repaint = s.repaint || c.Stale
}
