//go:build cgo

package render

import (
	"time"

	"github.com/shadowpass/shadowpass/internal/jobs"
)

// A stopwatch times the stages of a frame on the GL thread, and labels the workers' part in them.
type stopwatch struct {
	pool   *jobs.Pool
	last   time.Duration
	spans  []Span
	passes []Span // the users'
}

// start says what the pool's next tasks are.
func (w *stopwatch) start(a Activity) { w.pool.Tag = jobs.Tag(a) }

// lap returns the time since the last lap.
func (w *stopwatch) lap() time.Duration {
	start := w.last
	w.last = w.pool.Now()
	return w.last - start
}

// record is lap for a stage in which the GL thread did one thing throughout.
func (w *stopwatch) record(a Activity) time.Duration {
	w.pool.Caller().Record(jobs.Tag(a), jobs.NoJob, w.last)
	return w.lap()
}

// drew notes that the GL thread has been drawing since a time, for a job or for jobs.NoJob.
func (w *stopwatch) drew(job int, since time.Duration) {
	w.pool.Caller().Record(jobs.Tag(Drawing), job, since)
}

// timeline returns what each goroutine did.
func (w *stopwatch) timeline(purposes []purpose) []Span {
	w.spans = w.spans[:0]
	for e := range w.pool.Timeline {
		span := Span{Goroutine: e.Worker, Activity: Activity(e.Tag), Light: -1, Start: e.Start, End: e.End}
		if span.Activity == Seeing {
			span.Camera = true
		} else if e.Job != jobs.NoJob {
			span.Light, span.Camera = purposes[e.Job].light, purposes[e.Job].light < 0
		}
		w.spans = append(w.spans, span)
	}
	w.spans = append(w.spans, w.passes...)
	return w.spans
}
