//go:build cgo

package pass

import (
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
)

// A Timer measures the two passes on the GPU. It uses elapsed-time queries, since macOS has no timestamps.
type Timer struct {
	queries [2]uint32
	missing bool
	begun   int // queries in this frame
	running bool
	result  *uint64
}

// Start starts on the shadow maps, if timing is wanted and the driver can.
func (t *Timer) Start(wanted bool) {
	t.begun = 0
	if !wanted || t.missing {
		return
	}
	if t.result == nil {
		var bits int32
		gl.GetQueryiv(gl.TIME_ELAPSED, gl.QUERY_COUNTER_BITS, &bits)
		t.missing = gpu.Err() != nil || bits == 0
		if t.missing {
			return
		}
		t.queries = [2]uint32{gpu.New(gl.GenQueries), gpu.New(gl.GenQueries)}
		t.result = new(uint64)
	}
	gl.BeginQuery(gl.TIME_ELAPSED, t.queries[0])
	t.begun, t.running = 1, true
}

// Next moves on from the shadow maps to the main pass.
func (t *Timer) Next() {
	if t.running {
		gl.EndQuery(gl.TIME_ELAPSED)
		gl.BeginQuery(gl.TIME_ELAPSED, t.queries[1])
		t.begun = 2
	}
}

// Stop ends the frame.
func (t *Timer) Stop() {
	if t.running {
		gl.EndQuery(gl.TIME_ELAPSED)
		t.running = false
	}
}

// Read returns the times of a frame that has finished. If the driver still keeps them back, they are 0 from then on.
func (t *Timer) Read() (shadows, main time.Duration) {
	var times [2]time.Duration
	for i, query := range t.queries[:t.begun] {
		if t.missing = !t.arrives(query); t.missing {
			return 0, 0
		}
		gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, t.result)
		times[i] = time.Duration(*t.result)
	}
	return times[0], times[1]
}

func (t *Timer) arrives(query uint32) bool {
	const tries = 1000 // of a millisecond each
	for range tries {
		if gl.GetQueryObjectui64v(query, gl.QUERY_RESULT_AVAILABLE, t.result); *t.result != 0 {
			return true
		}
		time.Sleep(time.Millisecond)
	}
	return false
}

// Free deletes the queries.
func (t *Timer) Free() {
	for i := range t.queries {
		gpu.Free(gl.DeleteQueries, &t.queries[i])
	}
}
