package testbed

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/bench"
	"github.com/shadowpass/shadowpass/testbed/internal/selfcheck"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A progress shows how far some work is, once it has taken a while: as a bar on a terminal,
// and otherwise as a line now and then.
type progress struct {
	app         *app
	what        string
	done, total int
	next        time.Time
	said        bool // it has printed a line, and so owes the last one
	bar         *progressbar.ProgressBar
}

func (a *app) progress(what string, total int) *progress {
	return &progress{app: a, what: what, total: total, next: time.Now().Add(time.Second / 2)}
}

func (p *progress) step() {
	p.done++
	if closing := p.said && p.done == p.total; !closing && time.Now().Before(p.next) {
		return
	}
	if file, ok := p.app.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		p.app.say("%s: %d%%", p.what, 100*p.done/max(p.total, 1))
		p.said, p.next = true, time.Now().Add(5*time.Second)
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(p.total, progressbar.OptionSetWriter(p.app.stderr),
			progressbar.OptionSetDescription(p.what),
			progressbar.OptionThrottle(time.Second/10), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(p.done) // a bar that cannot be drawn is no reason to stop
}

// stage is for work that says how far it is, in stages.
func (p *progress) stage(what string, done, total int) {
	if what != p.what {
		p.close()
		p.bar, p.said = nil, false
	}
	p.what, p.done, p.total = what, done-1, total
	p.step()
}

func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// load loads a scene, and passes on what the loader has to say.
func (a *app) load(ctx context.Context, name string, o assets.Options) (*assets.Stage, render.Frame, error) {
	task := a.progress("", 0)
	o.StartTask = func(what string) {
		task.close()
		task = a.progress(what, 0)
	}
	o.Progress = func(done, total int) { task.stage(task.what, done, total) }
	said := make(chan struct{})
	slow := time.AfterFunc(2*time.Second, func() { a.say("loading %s", name); close(said) })
	stage, frame, err := a.Load(ctx, name, o)
	task.close()
	if !slow.Stop() {
		<-said
	}
	if err != nil {
		return nil, frame, err
	}
	a.warn(stage.Warnings)
	if text := a.Untraced(stage.Scene); text != "" && (a.traces || a.Errors) {
		a.say("warning: %s", text)
	}
	for _, note := range stage.Notes {
		a.say("note: %s", note)
	}
	return stage, frame, nil
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.say("warning: %s", warning)
	}
}

type printable interface {
	inspection | comparison | lightComparison | difference | selfcheck.Report | bench.Report | bench.Sweep
}

// printJSON also escapes the control characters that JSON allows but a terminal obeys.
func printJSON[T printable](a *app, v T) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	var line strings.Builder
	for _, r := range string(text) {
		if r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	_, err = fmt.Fprintln(a.stdout, line.String())
	return err
}

// warnIfBlank catches a setting that was meant for a benchmark and left in the environment.
func (a *app) warnIfBlank(r session.Renderer) {
	if strings.HasPrefix(r.Driver(), "NOOP") {
		a.say("warning: Mesa's no-op driver draws nothing; unset GALLIUM_NOOP")
	}
}
