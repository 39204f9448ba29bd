package jobs

import "time"

// A Tag says what some work was. Its values belong to the pool's owner.
type Tag uint8

// NoJob is the Job of an entry that is not for one job of a started task.
const NoJob = -1

// An Entry is a stretch of one worker's time.
type Entry struct {
	Worker     int
	Tag        Tag
	Job        int
	Start, End time.Duration // since the frame began
}

// Now returns the time since the frame began. Any worker may call it during a job.
func (p *Pool) Now() time.Duration { return p.clock.Now() - p.start }

// Now returns the time since the frame began.
func (w *Worker) Now() time.Duration { return w.pool.Now() }

// mostEntries bounds a worker's timeline, since a program may cull without end between two advances.
const mostEntries = 1 << 14

// Record notes what the worker has done since a time, and returns the time now. The pool itself
// records each job of a started task, and the helpers' part in a task that is run.
func (w *Worker) Record(tag Tag, job int, start time.Duration) (end time.Duration) {
	const seamless = 2 * time.Microsecond
	end = w.Now()
	if n := len(w.entries) - 1; n >= 0 && job == NoJob {
		if last := &w.entries[n]; last.Tag == tag && last.Job == NoJob && start-last.End < seamless {
			last.End = end
			return end
		}
	}
	if len(w.entries) < mostEntries {
		w.entries = append(w.entries, Entry{w.Index, tag, job, start, end})
	}
	return end
}

// Timeline yields the frame's entries, worker by worker. No work may be under way.
func (p *Pool) Timeline(yield func(Entry) bool) {
	for _, w := range p.workers {
		for _, entry := range w.entries {
			if !yield(entry) {
				return
			}
		}
	}
}
