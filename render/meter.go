//go:build cgo

package render

import (
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// A meter finds what each pass of a frame costs, by waiting for the GPU after each. Timer queries would disturb the
// frame less, but a tiled or software driver gives all of a target's time to whichever query ends last.
type meter struct {
	pool      *jobs.Pool
	submitter *submit.Submitter
	on        bool
	costs     []Cost
	last      time.Duration
	issued    submit.Counts
}

func (m *meter) start(on bool) {
	m.on, m.costs, m.issued = on, m.costs[:0], submit.Counts{}
	if on {
		gl.Finish()
		m.last = m.pool.Now()
	}
}

// charge puts all that has happened since the last charge down to a pass.
func (m *meter) charge(pass string) { m.chargeLight(pass, -1) }

func (m *meter) chargeLight(pass string, light int) {
	if !m.on {
		return
	}
	gl.Finish()
	now, issued := m.pool.Now(), m.submitter.Issued()
	m.costs = append(m.costs, Cost{
		Pass: pass, Light: light, Time: now - m.last,
		DrawCalls: issued.Calls - m.issued.Calls, Triangles: issued.Triangles - m.issued.Triangles,
	})
	m.last, m.issued = now, issued
}
