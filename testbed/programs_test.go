//go:build cgo && linux

package testbed_test

import (
	"bufio"
	"bytes"
	"errors"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/internal/gltest"
	"github.com/shadowpass/shadowpass/internal/gltftest"
)

func build(t *testing.T, dir string, env ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds a program")
	}
	program := filepath.Join(t.TempDir(), filepath.Base(dir))
	command := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../"+dir)
	command.Env = append(os.Environ(), env...)
	output(t, command)
	return program
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command.Args, err, &stderr)
	}
	return string(out)
}

// A process is a running program whose output a test follows.
type process struct {
	*exec.Cmd
	t      *testing.T
	lines  chan string
	window string
}

func start(t *testing.T, dir, program string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), program, args...), t: t, lines: make(chan string, 1000)}
	out, err := p.StdoutPipe()
	if p.Dir, p.Stderr = dir, p.Stdout; err != nil || p.Start() != nil {
		t.Fatal("cannot start ", program)
	}
	go func() {
		defer close(p.lines)
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			p.lines <- scanner.Text()
		}
	}()
	return p
}

func (p *process) expect(text string) string {
	p.t.Helper()
	var seen []string
	for deadline := time.After(2 * time.Minute); ; {
		select {
		case line, open := <-p.lines:
			if seen = append(seen, line); strings.Contains(line, text) {
				return line
			} else if open {
				continue
			}
		case <-deadline:
		}
		p.t.Fatalf("no %q in %q", text, seen)
	}
}

func (p *process) xdo(args string) string {
	p.t.Helper()
	return output(p.t, exec.CommandContext(p.t.Context(), "timeout", append([]string{"120", "xdotool"}, strings.Fields(args)...)...))
}

func (p *process) focus(title string) {
	p.t.Helper()
	p.window = strings.Fields(p.xdo("search --sync --onlyvisible --name " + title))[0]
	p.xdo("mousemove --window " + p.window + " 200 100 windowfocus --sync " + p.window)
}

func needDisplay(t *testing.T) {
	t.Helper()
	if gltest.NeedProgram(t, "xdotool"); os.Getenv("DISPLAY") == "" {
		gltest.Need(t, errors.New("there is no display; run: make test"))
	}
}

func TestTheWindow(t *testing.T) {
	needDisplay(t)
	dir, program, text := t.TempDir(), build(t, "cmd/shadowdemo"), "version = 1\n[[shape]]\ntype = 'box'\n"
	gltftest.Write(t, dir, "s.toml", text)
	run(t, 0, "shaders", filepath.Join(dir, "glsl"))
	p := start(t, dir, program, "s.toml", "--size=400x240", "--quality=low", "--shaders=glsl")
	p.expect("loaded s.toml")
	p.focus("s.toml")
	for key, says := range map[string]string{"c": "cull: pipelined", "1": "cache: off", "space": "paused: on"} {
		p.xdo("key " + key)
		p.expect(says)
	}
	camera := func() string { p.xdo("key i"); return p.expect("position =") }
	before := camera()
	if p.xdo("mousedown 1 mousemove_relative 60 10 mouseup 1"); camera() == before {
		t.Error("a drag did not move the camera")
	}
	screenshot := func() []byte {
		p.xdo("key p")
		_, name, _ := strings.Cut(p.expect("saved "), "saved ")
		return read(t, filepath.Join(dir, name))
	}
	p.xdo("windowsize --sync " + p.window + " 500 300")
	white := screenshot()
	if config, err := png.DecodeConfig(bytes.NewReader(white)); err != nil || config.Width != 500 {
		t.Errorf("after a resize the picture is %+v, with %v", config, err)
	}

	if err := os.Rename(gltftest.Write(t, dir, "s.tmp", text+"color = '#ff0000'"), filepath.Join(dir, "s.toml")); err != nil {
		t.Fatal(err)
	}
	p.expect("reloaded s.toml")
	red := screenshot()
	gltftest.Write(t, dir, "s.toml", text+"colour = 1")
	p.expect("s.toml:4: unknown key")
	gltftest.Write(t, dir, "glsl/filter.glsl", "\noops")
	p.expect("error")
	if bytes.Equal(red, white) || !bytes.Equal(screenshot(), red) {
		t.Error("a good edit did not show, or a broken one did")
	}
	gltftest.Write(t, dir, "glsl/filter.glsl", "float shadowFilter(ShadowLookup s) { return 1.0; }")
	if p.expect("reloaded the shaders"); bytes.Equal(screenshot(), red) {
		t.Error("the new filter did not show")
	}
	if p.xdo("key Escape"); p.Wait() != nil {
		t.Error("it did not quit cleanly")
	}
}

func TestNoDisplayAndInterruption(t *testing.T) {
	dir, program := t.TempDir(), build(t, "cmd/shadowdemo")
	t.Setenv("DISPLAY", "")
	p := start(t, dir, program, "--size=64x36", "--quality=low")
	if p.expect("no display"); p.Wait() != nil || len(read(t, filepath.Join(dir, "shadowdemo.png"))) == 0 {
		t.Error("there is no picture")
	}
	p = start(t, dir, program, "render", "--size=64x36", "--quality=low", "--frames=100000", "-o", "f/%d.png")
	p.expect("frames:")
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if p.expect("interrupted"); p.Wait() == nil {
		t.Error("it claimed success")
	}
	written, _ := os.ReadDir(filepath.Join(dir, "f"))
	for _, file := range written {
		if _, err := png.Decode(bytes.NewReader(read(t, filepath.Join(dir, "f", file.Name())))); err != nil {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}

func TestExamples(t *testing.T) {
	execute := func(program string, args ...string) string {
		return output(t, exec.CommandContext(t.Context(), program, args...))
	}
	if _, err := png.Decode(strings.NewReader(execute(build(t, "examples/headless")))); err != nil {
		t.Error(err)
	}
	if out := execute(build(t, "examples/hitboxes", "CGO_ENABLED=0"), gltftest.Write(t, t.TempDir(), "c.glb", gltftest.Character())); !strings.Contains(out, "tip") || strings.Contains(out, "root") {
		t.Errorf("hitboxes printed %s", out)
	}
	plugin := build(t, "examples/plugin")
	execute(plugin, "compare", stillLife, "--size=160x90", "--check-index", "--max-gross=0.05")
	execute(plugin, "bench", stillLife, "--size=64x36", "--quality=low", "--frames=2", "--warmup=0")
	pure, mask := build(t, "cmd/shadowdemo", "CGO_ENABLED=0"), filepath.Join(t.TempDir(), "mask.png")
	execute(pure, "render", stillLife, "--reference", "--view=shadow", "--size=64x36", "-o", mask)
	execute(pure, "compare", stillLife, "--mask", mask, "--max-gross=0")

	needDisplay(t)
	p := start(t, t.TempDir(), build(t, "examples/window"))
	p.focus("my.own.window")
	if p.xdo("key Escape"); p.Wait() != nil {
		t.Error("the window example failed")
	}
}
