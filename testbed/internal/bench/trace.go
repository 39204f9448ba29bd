package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
)

const traceFrames = 30

// An event is one of Chrome's trace event format. Times are in microseconds.
type event struct {
	Name     string            `json:"name"`
	Phase    string            `json:"ph"`
	Category string            `json:"cat,omitempty"`
	Start    float64           `json:"ts"`
	Duration float64           `json:"dur"`
	Process  int               `json:"pid"`
	Thread   int               `json:"tid"`
	Args     map[string]string `json:"args,omitempty"`
}

// Trace draws some frames, and writes what each goroutine did as a Chrome trace.
func (j *Job) Trace(ctx context.Context, w io.Writer) error {
	var events []event
	var elapsed time.Duration
	goroutines := 1
	add := func(goroutine int, category, name string, start, end time.Duration) {
		goroutines = max(goroutines, goroutine+1)
		events = append(events, event{
			name, "X", category, float64(elapsed+start) / 1e3, float64(end-start) / 1e3, 1, goroutine + 1, nil,
		})
	}
	// All frames are drawn before any is described, so that the workers stay as warm as in a timed run.
	samples := make([]sample, 1+min(traceFrames, cmp.Or(j.Frames, traceFrames)))
	for k := range samples {
		s, err := j.draw(ctx, k)
		if err != nil {
			return err
		}
		s.Timeline = slices.Clone(s.Timeline)
		samples[k] = s
	}
	for k, s := range samples[1:] { // the first follows a jump in time
		add(0, "frame", fmt.Sprint("frame ", k+1), 0, s.total)
		for _, span := range s.Timeline {
			name := cmp.Or(span.Pass, span.Activity.String())
			if span.Camera {
				name += " camera"
			} else if span.Light >= 0 {
				name += fmt.Sprint(" light ", span.Light)
			}
			add(span.Goroutine, span.Activity.String(), name, span.Start, span.End)
		}
		elapsed += s.total + time.Microsecond
	}
	for i := range goroutines {
		name := fmt.Sprint("worker ", i)
		if i == 0 {
			name = "GL thread"
		}
		events = append(events, event{
			Name: "thread_name", Phase: "M", Process: 1, Thread: i + 1, Args: map[string]string{"name": name},
		})
	}
	return json.NewEncoder(w).Encode(map[string][]event{"traceEvents": events})
}
