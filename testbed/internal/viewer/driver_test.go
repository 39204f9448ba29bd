//go:build cgo && linux

package viewer

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// A driver works a real window with xdotool. It turns the loop itself, so that it can look at the state in between.
type driver struct {
	*viewer
	tb   testing.TB
	said []string
}

// ownDisplay starts an X server, so that no other package's test moves the mouse.
func ownDisplay(tb testing.TB) {
	tb.Helper()
	testkit.NeedProgram(tb, "xdotool")
	testkit.NeedProgram(tb, "Xvfb")
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "2600x1500x24")
	out, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		tb.Fatal("cannot start Xvfb")
	}
	tb.Cleanup(func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		tb.Fatal(err)
	}
	tb.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

func drive(tb testing.TB, scene string, change func(*session.Settings)) *driver {
	tb.Helper()
	ownDisplay(tb)
	runtime.LockOSThread()
	d := &driver{tb: tb}
	c := Config{Program: "driven", Path: scene, Stdout: io.Discard, Say: func(s string) { d.said = append(d.said, s) }}
	c.Schemes = []*shadow.SplitScheme{session.Logarithmic()}
	change(&c.Settings)
	var err error
	if d.viewer, err = open(tb.Context(), c); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(d.close)
	d.window.SetPos(0, 0)
	d.until("the first frame", func() bool { return d.picture.frames > 0 })
	d.xdo("search --sync --onlyvisible --name driven windowfocus --sync")
	return d
}

func (d *driver) once() {
	d.tb.Helper()
	if err := d.turn(d.tb.Context()); err != nil {
		d.tb.Fatal(err)
	}
}

func (d *driver) until(what string, done func() bool) {
	d.tb.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); d.once() {
		if time.Now().After(deadline) {
			d.tb.Fatalf("waited in vain for %s; it said %q", what, d.said)
		}
	}
}

// xdo returns once the window has taken the events, and shown what they did.
func (d *driver) xdo(format string, args ...any) {
	d.tb.Helper()
	line := strings.Fields(fmt.Sprintf(format, args...))
	if out, err := exec.CommandContext(d.tb.Context(), "xdotool", line...).CombinedOutput(); err != nil {
		d.tb.Fatalf("xdotool %s: %v\n%s", line, err, out)
	}
	d.window.GetCursorPos() // a round trip, which the events come before
	glfw.PollEvents()
	for range 2 { // a box takes a frame to learn its height
		d.repaint = true
		d.once()
	}
}

func (d *driver) control(name string) (image.Rectangle, bool) {
	all := d.overlay.ui.Controls()
	i := slices.IndexFunc(all, func(c ui.Control) bool { return c.Name == name })
	if i < 0 {
		return image.Rectangle{}, false
	}
	return all[i].Rect, all[i].Rect.Dy() >= d.overlay.ui.Px(12)
}

// find scrolls the panel until a control shows.
func (d *driver) find(name string) image.Rectangle {
	d.tb.Helper()
	for try := range 40 {
		if r, shows := d.control(name); shows {
			return r
		} else if try == 0 {
			d.xdo("mousemove 9 30 click --repeat 20 --delay 0 4")
		} else {
			d.xdo("click 5")
		}
	}
	d.tb.Fatalf("there is no control %q", name)
	return image.Rectangle{}
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

func (d *driver) click(names ...string) {
	d.tb.Helper()
	for _, name := range names {
		at := middle(d.find(name))
		d.xdo("mousemove %d %d click --delay 0 1", at.X, at.Y)
	}
}

func (d *driver) drag(from, to image.Point) {
	d.tb.Helper()
	half := from.Add(to).Div(2)
	d.xdo("mousemove %d %d mousedown 1 mousemove %d %d", from.X, from.Y, half.X, half.Y)
	d.xdo("mousemove %d %d mouseup 1", to.X, to.Y)
}

// choose picks a value of a setting with the mouse.
func (d *driver) choose(name, value string) {
	d.tb.Helper()
	s := d.settings[slices.IndexFunc(d.settings, func(s setting) bool { return s.name == name })]
	if s.page != d.overlay.panel.page {
		d.click("page: " + []string{"Picture", "Scene", "Engine"}[s.page])
	}
	for try := 0; ; try++ {
		_, listed := d.control(name)
		if _, inRow := d.control(name + ": " + value); inRow {
			break
		} else if listed {
			d.click(name)
			break
		} else if try == 0 {
			d.xdo("mousemove 9 30 click --repeat 20 --delay 0 4")
		} else if d.xdo("click 5"); try > 40 {
			d.tb.Fatalf("there is no setting %q", name)
		}
	}
	if s.values != nil {
		d.click(name + ": " + value)
	}
	if got := s.all()[s.get()]; got != value {
		d.tb.Errorf("%s is %q, not %q", name, got, value)
	}
}

// pixel returns the window's colour at a point.
func (d *driver) pixel(at image.Point) (c [4]uint8) {
	d.repaint = true
	d.once()
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	gl.ReadPixels(int32(at.X), int32(d.overlay.ui.Bounds.Dy()-1-at.Y), 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(c[:]))
	return c
}

func (d *driver) hasSaid(text string) bool {
	return slices.ContainsFunc(d.said, func(line string) bool { return strings.Contains(line, text) })
}

// BenchmarkDemo runs a 1280x720 window at a third of its size, with the controls, at moments all round the tour.
//
//	go test ./testbed/internal/viewer -run '^$' -bench Demo -benchtime 300x
func BenchmarkDemo(b *testing.B) {
	for ambient, name := range []string{"flat", "occluded"} {
		b.Run(name, func(b *testing.B) {
			d := drive(b, "demo", func(s *session.Settings) {
				s.Frame.Width, s.Frame.Height = 1280, 720
				session.Choices()[slices.IndexFunc(session.Choices(),
					func(c session.Choice) bool { return c.Name == "ambient" })].Set(s, ambient)
			})
			d.governor.chooseScale(len(percents()))
			var times []time.Duration
			for b.Loop() {
				if len(times)%10 == 0 {
					d.Frame.Time = float64(len(times) / 10 * 3)
				}
				start := time.Now()
				d.once()
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(1/times[len(times)/2].Seconds(), "median-fps")
			b.ReportMetric(1/times[len(times)*9/10].Seconds(), "slowest-tenth-fps")
		})
	}
}
