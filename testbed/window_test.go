//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/linear"
)

func (p *process) xdo(args string) string {
	p.t.Helper()
	return output(p.t,
		exec.CommandContext(p.t.Context(), "timeout", append([]string{"120", "xdotool"}, strings.Fields(args)...)...))
}

func (p *process) focus(title string) {
	p.t.Helper()
	p.window = strings.Fields(p.xdo("search --sync --onlyvisible --name " + title))[0]
	p.xdo("mousemove --window " + p.window + " 330 130 windowfocus --sync " + p.window)
}

func needDisplay(t *testing.T) {
	t.Helper()
	testkit.NeedProgram(t, "xdotool")
	if os.Getenv("DISPLAY") == "" {
		testkit.Need(t, errors.New("there is no display; run: make test"))
	}
}

func TestTheWindow(t *testing.T) {
	needDisplay(t)
	dir := t.TempDir()
	program := build(t, "cmd/shadowdemo")
	text := "version = 1\n[[shape]]\ntype = 'box'\n"
	testkit.WriteFile(t, dir, "s.toml", text)
	run(t, 0, "shaders", filepath.Join(dir, "glsl"))
	p := start(t, dir, program, "s.toml", "--size=400x240", "--quality=low", "--shaders=glsl")
	p.expect("loaded s.toml")
	p.focus("s.toml")
	for key, says := range map[string]string{"c": "cull: pipelined", "1": "cache: off", "space": "paused: on"} {
		p.xdo("key " + key)
		p.expect(says)
	}
	// With no window manager, unmapping stands in for minimising.
	p.xdo("windowunmap --sync " + p.window + " windowmap --sync " + p.window)
	p.focus("s.toml")
	camera := func() string { p.xdo("key i"); return p.expect("position =") }
	before := camera()
	p.xdo("mousedown 1 mousemove_relative 60 10 mouseup 1")
	if camera() == before {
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

	err := os.Rename(testkit.WriteFile(t, dir, "s.tmp", text+"color = '#ff0000'"),
		filepath.Join(dir, "s.toml"))
	if err != nil {
		t.Fatal(err)
	}
	p.expect("reloaded s.toml")
	red := screenshot()
	testkit.WriteFile(t, dir, "s.toml", text+"color = '#ff0000'\n[[model]]\nfile = 'new/m.glb'\ncount = 0")
	p.expect("m.glb: no such file")
	testkit.WriteFile(t, dir, "new/m.glb", testkit.Character())
	p.expect("reloaded s.toml")
	testkit.WriteFile(t, dir, "s.toml", text+"colour = 1")
	p.expect("s.toml:4: unknown key")
	testkit.WriteFile(t, dir, "glsl/filter.glsl", "\noops")
	p.expect("error")
	if bytes.Equal(red, white) || !bytes.Equal(screenshot(), red) {
		t.Error("a good edit did not show, or a broken one did")
	}
	testkit.WriteFile(t, dir, "glsl/filter.glsl", "float shadowFilter(ShadowLookup s) { return 1.0; }")
	p.expect("reloaded the shaders")
	if bytes.Equal(screenshot(), red) {
		t.Error("the new filter did not show")
	}
	p.xdo("key Escape")
	if p.Wait() != nil {
		t.Error("it did not quit cleanly")
	}
}

// It lights the hotel if the public levels are beside the repository, and otherwise a figure.
func TestABareModelIsLitSavedAndRenderedAsItWasShown(t *testing.T) {
	needDisplay(t)
	if testing.Short() {
		t.Skip("it bounces light twice")
	}
	dir, model := t.TempDir(), testkit.Character()
	if hotel, err := os.ReadFile("../../shared/levels/models/hotel.glb"); err == nil {
		model = string(hotel)
	}
	testkit.WriteFile(t, dir, "level.glb", model)
	p := start(t, dir, build(t, "cmd/shadowdemo"), "level.glb", "--size=640x360", "--quality=medium", "--clip=none")
	p.expect("loaded level.glb")
	p.focus("level.glb")
	p.xdo("key space key Tab mousedown 1 mousemove_relative 30 20 mouseup 1")
	for _, at := range []string{"280 250", "400 260", "330 300"} {
		p.xdo("mousemove --window " + p.window + " " + at + " key j")
	}
	p.xdo("mousemove --window " + p.window + " 320 200 key t ctrl+z ctrl+z ctrl+shift+z ctrl+y ctrl+k ctrl+s")
	p.expect("saved level.toml")
	p.xdo("key p")
	p.expect("saved shadowdemo-001.png")
	if p.xdo("key Escape"); p.Wait() != nil {
		t.Error("it did not quit cleanly")
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	text := string(read(t, in("level.toml")))
	if strings.Count(text, `"point"`) != 2 || strings.Count(text, `"spot"`) != 1 ||
		!strings.Contains(text, "[[camera]]") ||
		string(read(t, in("level.glb"))) != model {
		t.Errorf("it saved\n%s", text)
	}
	run(t, 0, "render", in("level.toml"), "--size=640x360", "--quality=medium", "--clip=none", "-o", in("again.png"))
	var pictures [2]*linear.Image
	for i, name := range []string{"shadowdemo-001.png", "again.png"} {
		picture, err := png.Decode(bytes.NewReader(read(t, in(name))))
		if err != nil {
			t.Fatal(err)
		}
		pictures[i] = pathtracer.Levels(picture)
	}
	if d, _ := pathtracer.Differ(pictures[0], pictures[1]); d.Mean > 0.02/255 {
		t.Errorf("the pictures differ by %.3f levels on average, and by %.0f at %v", 255*d.Mean, 255*d.Worst, d.WorstAt)
	}
}
