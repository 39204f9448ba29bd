//go:build cgo && linux

package testbed_test

import (
	"bufio"
	"bytes"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// build builds one of this repository's programs.
func build(t *testing.T, dir string, env ...string) string {
	t.Helper()
	return buildAgainst(t, "..", filepath.Join("..", dir), env...)
}

// buildAgainst copies a program into a module of its own, where it can use only what a release exports, and builds it.
func buildAgainst(t *testing.T, release, dir string, env ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds a program")
	}
	root, err := filepath.Abs(release)
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	if err := os.CopyFS(module, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"mod", "init", "example.com/mine"}, {"work", "init", ".", root}, {"build"}} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = module, append(os.Environ(), env...)
		output(t, command)
	}
	return filepath.Join(module, "mine")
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
	p.Dir, p.Stderr = dir, p.Stdout
	if err != nil || p.Start() != nil {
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
			seen = append(seen, line)
			if strings.Contains(line, text) {
				return line
			} else if open {
				continue
			}
		case <-deadline:
		}
		p.t.Fatalf("no %q in %q", text, seen)
	}
}

func TestNoDisplayAndInterruption(t *testing.T) {
	dir, program := t.TempDir(), build(t, "cmd/shadowdemo")
	t.Setenv("DISPLAY", "")
	p := start(t, dir, program, "--size=64x36", "--quality=low")
	p.expect("no display")
	if p.Wait() != nil || len(read(t, filepath.Join(dir, "shadowdemo.png"))) == 0 {
		t.Error("there is no picture")
	}
	p = start(t, dir, program, "render", "--size=64x36", "--quality=low", "--frames=100000", "-o", "f/%d.png")
	p.expect("frames:")
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	p.expect("interrupted")
	if p.Wait() == nil {
		t.Error("it claimed success")
	}
	written, _ := os.ReadDir(filepath.Join(dir, "f"))
	for _, file := range written {
		if _, err := png.Decode(bytes.NewReader(read(t, filepath.Join(dir, "f", file.Name())))); err != nil {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}

func TestAFullDiskLeavesNoPartOfAFile(t *testing.T) {
	dir, program := t.TempDir(), build(t, "cmd/shadowdemo")
	testkit.WriteFile(t, dir, "out.png", "earlier")
	t.Setenv("MESA_SHADER_CACHE_DISABLE", "true")
	// The limit on a file's size makes the system refuse a write part of the way through, as a full disk does.
	p := start(t, dir, "sh", "-c", `ulimit -f 1 && exec "$0" render --size=64x36 --quality=low -o out.png`, program)
	p.expect("out.png: file too large")
	failed := p.Wait() != nil
	left, _ := os.ReadDir(dir)
	if !failed || len(left) != 1 || string(read(t, filepath.Join(dir, "out.png"))) != "earlier" {
		t.Errorf("it left %v, and failed: %v", left, failed)
	}
}

func execute(t *testing.T, program string, args ...string) string {
	t.Helper()
	return output(t, exec.CommandContext(t.Context(), program, args...))
}

func TestExamples(t *testing.T) {
	runExamples(t, "..")
	for _, name := range []string{"material", "pass", "views", "cloth", "ownrenderer"} {
		path := filepath.Join(t.TempDir(), "out.png")
		execute(t, build(t, "examples/"+name), "-o", path)
		if size := len(read(t, path)); size < 20_000 {
			t.Errorf("the picture of %s is nearly blank: it has %d bytes", name, size)
		}
	}
	execute(t, build(t, "examples/plugin"), "compare", stillLife, "--size=160x90", "--quality=low",
		"--filter=exponential", "--splits=quarters", "--light=0", "--max-gross=2")
}

// runExamples builds those of some release against this one.
func runExamples(t *testing.T, release string) {
	t.Helper()
	example := func(name string, env ...string) string {
		return buildAgainst(t, "..", filepath.Join(release, "examples", name), env...)
	}
	dir := t.TempDir()
	if err := start(t, dir, example("headless")).Wait(); err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(bytes.NewReader(read(t, filepath.Join(dir, "ball.png")))); err != nil {
		t.Error(err)
	}
	out := execute(t, example("hitboxes", "CGO_ENABLED=0"), testkit.WriteFile(t, dir, "c.glb", testkit.Character()))
	if !strings.Contains(out, "tip") || strings.Contains(out, "root") {
		t.Errorf("hitboxes printed %s", out)
	}
	plugin := example("plugin")
	execute(t, plugin, "compare", stillLife, "--size=160x90", "--check-index", "--max-gross=0.05")
	execute(t, plugin, "bench", stillLife, "--size=64x36", "--quality=low", "--frames=2", "--warmup=0")

	needDisplay(t)
	p := start(t, t.TempDir(), example("window"))
	p.focus("my.own.window")
	p.xdo("key Escape")
	if p.Wait() != nil {
		t.Error("the window example failed")
	}
}

func TestABuildWithoutOpenGL(t *testing.T) {
	pure := build(t, "cmd/shadowdemo", "CGO_ENABLED=0")
	mask := filepath.Join(t.TempDir(), "mask.png")
	execute(t, pure, "render", stillLife, "--reference", "--view=shadow", "--size=64x36", "-o", mask)
	execute(t, pure, "compare", stillLife, "--mask", mask, "--max-gross=0")
}

func TestTheGame(t *testing.T) {
	needDisplay(t)
	p := start(t, t.TempDir(), build(t, "examples/game"))
	p.focus("lantern")
	p.expect("ready")
	click := func(at string) (marked, from [3]float64) {
		p.xdo("mousemove --window " + p.window + " " + at + " click 1")
		line := p.expect("marked at")
		if _, err := fmt.Sscanf(line, "marked at [%f %f %f], from [%f %f %f]",
			&marked[0], &marked[1], &marked[2], &from[0], &from[1], &from[2]); err != nil {
			t.Fatal(line, err)
		}
		return marked, from
	}
	if crate, _ := click("225 150"); math.Abs(crate[0]-2) > 0.41 || math.Abs(crate[2]-2) > 0.41 {
		t.Errorf("the crate ahead and to the left is at %v", crate)
	}
	p.xdo("keydown w")
	for tries := 0; ; tries++ {
		hero, from := click("320 165")
		if math.Hypot(hero[0]-from[0], hero[2]-from[2]) > 0.3 || tries > 500 {
			t.Fatalf("the figure is at %v, and its back at %v", from, hero)
		} else if from[2] > 1 {
			break
		}
	}
	if p.xdo("keyup w key Escape"); p.Wait() != nil {
		t.Error("it failed")
	}
}
