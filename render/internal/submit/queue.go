//go:build cgo

package submit

import (
	"slices"
	"unsafe"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// A command is OpenGL's DrawElementsIndirectCommand.
type command struct{ indices, instances, firstIndex, _, firstInstance uint32 }

const (
	commandSize  = int(unsafe.Sizeof(command{}))
	instanceSize = int(unsafe.Sizeof(drawlist.Instance{}))
)

// A Call is a run of commands with one setup.
type Call struct {
	bucket       *bucket
	first, count int
}

// Needs reports whether any of some calls draws with a feature.
func Needs(calls []Call, f program.Feature) bool {
	return slices.ContainsFunc(calls, func(c Call) bool { return c.count > 0 && c.bucket.features&f != 0 })
}

// Open starts on a list.
func (s *Submitter) Open() { s.commands, s.calls = s.commands[:0], s.calls[:0] }

// Queue makes a call for each setup among some lists of draws, in the order that they first appear. An
// empty draw only holds its place in that order.
func (s *Submitter) Queue(p Pass, lists ...[]drawlist.Draw) []Call {
	firstCall, next := len(s.calls), len(s.commands)
	for _, draws := range lists {
		for i := range draws {
			d := &draws[i]
			b := s.batch(d.Batch).bucket(p, d)
			if b == nil {
				continue
			}
			if b.next == 0 {
				s.calls, b.next = append(s.calls, Call{bucket: b}), 1
			}
			b.next += int(min(d.Count, 1))
		}
	}
	calls := s.calls[firstCall:]
	for i := range calls {
		c := &calls[i]
		c.first, c.count = next, c.bucket.next-1
		c.bucket.next, next = next, next+c.count
	}
	if next > cap(s.commands) {
		s.commands = slices.Grow(s.commands, 2*next+256)
	}
	s.commands = s.commands[:next]
	for _, draws := range lists {
		for i := range draws {
			d := &draws[i]
			b := &s.batches[d.Batch]
			into := b.bucket(p, d)
			if into == nil || d.Count == 0 {
				continue
			}
			c := &s.commands[into.next]
			*c = b.command
			c.instances, c.firstInstance = d.Count, d.First
			if d.Indices.Count > 0 {
				c.firstIndex, c.indices = c.firstIndex+d.Indices.First, d.Indices.Count
			}
			into.next++
		}
	}
	for _, c := range calls {
		c.bucket.next = 0
	}
	return calls
}

// QueueInOrder is Queue for draws whose order matters.
func (s *Submitter) QueueInOrder(p Pass, draws []drawlist.Draw) []Call {
	first := len(s.calls)
	for i := range draws {
		added := len(s.Queue(p, draws[i:i+1])) > 0
		if n := len(s.calls); added && n-2 >= first && s.calls[n-2].bucket == s.calls[n-1].bucket {
			s.calls[n-2].count++
			s.calls = s.calls[:n-1]
		}
	}
	return s.calls[first:]
}

// Send uploads a list's instances and what has been queued.
func (s *Submitter) Send(instances []drawlist.Instance) {
	if len(s.commands) == 0 {
		return
	}
	first := uint32(s.instanceStream.Fill(gpu.Data(instances)) / instanceSize)
	for i := range s.commands {
		s.commands[i].firstInstance += first
	}
	if s.indirect {
		s.commandsAt = s.commandStream.Fill(gpu.Data(s.commands))
	}
}
