// Package selfcheck proves that a machine's OpenGL draws rightly. It draws small scenes through every filter and pass,
// and judges each picture by the ray tracer or by a known answer.
package selfcheck

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A Report is the output of check.
type Report struct {
	Version    string   `json:"version"`
	System     string   `json:"system"`
	Cores      int      `json:"cores"`
	Renderer   string   `json:"renderer"`
	Extensions bool     `json:"extensions"`
	Passed     bool     `json:"passed"`
	Checks     []Result `json:"checks"`
}

// A Result is that of one check. Its error and its limit are percentages.
type Result struct {
	Name    string  `json:"name"`
	Passed  bool    `json:"passed"`
	Error   float64 `json:"error"`
	Limit   float64 `json:"limit"`
	Time    float64 `json:"frame_ms"`          // of the last picture, drawn again
	Problem string  `json:"problem,omitempty"` // if it could not be drawn at all
}

// Run makes every check, and prints each result as it comes. It fails only if the context ends.
func (r *Report) Run(ctx context.Context, renderer session.Renderer, w io.Writer) error {
	start, extensions := time.Now(), map[bool]string{false: ", held to 4.1"}[r.Extensions]
	fmt.Fprintf(w, "shadowpass %s on %s, %d cores\n%s%s\n\n%-24s %8s %8s %9s\n", r.Version, r.System, r.Cores,
		words.Line(r.Renderer), extensions, "check", "error", "limit", "frame")
	for _, c := range checks() {
		result := c.run(ctx, renderer)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		r.Checks = append(r.Checks, result)
		verdict := map[bool]string{true: "ok", false: "WRONG"}[result.Passed]
		fmt.Fprintf(w, "%-24s %7.3f%% %7.3g%% %6.1f ms  %s\n", result.Name, result.Error, result.Limit, result.Time,
			strings.TrimSpace(verdict+" "+words.Line(result.Problem)))
	}
	r.Passed = len(r.Failed()) == 0
	fmt.Fprintf(w, "\n%d of %d passed, in %.0f s\n", len(r.Checks)-len(r.Failed()), len(r.Checks),
		time.Since(start).Seconds())
	return nil
}

// Failed names the checks that did.
func (r *Report) Failed() (names []string) {
	for _, c := range r.Checks {
		if !c.Passed {
			names = append(names, c.Name)
		}
	}
	return names
}

// A check is a picture, and how to tell that it is right.
type check struct {
	name  string
	scene string // a scene file, or a built-in scene's name
	frame render.Frame
	judge func(*trial) float64 // returns the error
	limit float64
}

func (c *check) run(ctx context.Context, r session.Renderer) Result {
	result, t := Result{Name: c.name, Limit: c.limit}, trial{ctx: ctx, renderer: r, frame: c.frame}
	t.frame.Width, t.frame.Height, t.frame.Wait = width, height, render.WaitAlways
	t.frame.Ambient = cmp.Or(t.frame.Ambient, render.AmbientFlat)
	name, o := c.scene, assets.Options{}
	if strings.Contains(c.scene, "\n") {
		name, o.Text = c.name+".toml", []byte(c.scene)
	}
	stage, err := assets.Load(ctx, name, o)
	if err == nil {
		t.scene = stage.Scene
		result.Error, err = t.judged(c.judge)
	}
	if err == nil {
		start := time.Now()
		_, err = r.Draw(ctx, t.scene, t.last)
		r.Finish()
		result.Time = float64(time.Since(start).Microseconds()) / 1000
	}
	if err != nil {
		result.Problem = err.Error()
	}
	if err != nil || !(result.Error < 100) {
		result.Error = 100
	}
	result.Passed = result.Error <= c.limit
	return result
}
