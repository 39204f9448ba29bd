//go:build cgo && linux

package testbed_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/testbed"
)

const boxScene = "version = 1\n[[shape]]\ntype = 'box'\n"

// enterProject makes the working folder one with every kind of input.
func enterProject(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	var picture strings.Builder
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	b := testkit.Triangle()
	b.Floats(2, 0, 0, 1, 0, 0, 1)
	sky := "PF\n4 2\n-1.0\n" + strings.Repeat("\x00\x00\x00\x3f", 24)
	for name, text := range map[string]string{
		"s.toml": "version = 1\nsky.environment = 'sky.pfm'\n[[model]]\nfile = 'm.gltf'\n" +
			"[[model]]\nfile = 'c.glb'\nclip_files = 'clips.glb'",
		"m.gltf": b.JSON("m.bin", `"nodes":[{"mesh":0}],"textures":[{"source":0},{"source":1}],
			"images":[{"uri":"t/1500000000.png"},{"uri":"shadowdemo.png"}],
			"meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0,"TEXCOORD_0":1}}]}],
			"materials":[{"emissiveTexture":{"index":0},"pbrMetallicRoughness":{"baseColorTexture":{"index":1}}}]`),
		"m.bin": string(b.Data), "c.glb": testkit.Character(), "clips.glb": testkit.Character(),
		"t/1500000000.png": picture.String(), "shadowdemo.png": picture.String(), "theirs.png": picture.String(),
		"sky.pfm": sky, "other.pfm": sky, "old.json": `{"median_ms":1}`, "box.toml": boxScene,
		"glsl/lit.technique.glsl": "float shadowFilter(ShadowLookup s) { return 1.0; }",
	} {
		testkit.WriteFile(t, "", name, text)
	}
	err := errors.Join(os.Symlink("s.toml", "soft.html"), os.Link("m.bin", "hard.png"), os.Symlink("t", "7"),
		os.Symlink("sky.pfm", "f0070.pfm"), os.Symlink("g2.png", "g1.png"), os.Mkdir("d5.png", 0o777))
	if err != nil {
		t.Fatal(err)
	}
}

// snapshot returns what is under the working folder.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ os.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		found[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestNoOutputReplacesAnInputOrAnotherOutput(t *testing.T) {
	enterProject(t)
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	before := snapshot(t)
	for line, want := range map[string]string{
		"render s.toml -o sky.pfm":                             "-o sky.pfm would overwrite the input sky.pfm",
		"render s.toml --environment other.pfm -o other.pfm":   "input other.pfm",
		"render s.toml --environment other.pfm -o sky.pfm":     "input sky.pfm",
		"render m.gltf --reference -o hard.png":                "input m.bin",
		"render s.toml --frames 2000000000 -o t/%d.png":        "input t/1500000000.png",
		"render s.toml --frames 9 -o %d/1500000000.png":        "-o 7/1500000000.png",
		"render s.toml --frames 99 -o none/../f%04d.pfm":       "input sky.pfm",
		"render s.toml --frames 9 -o g%d.png":                  "-o g2.png would overwrite -o g1.png",
		"render s.toml --frames 9 -o n%d/../a.png":             "a file of its own",
		"compare s.toml -o shadowdemo.png":                     "input shadowdemo.png",
		"compare s.toml --mask theirs.png -o ./theirs.png":     "input theirs.png",
		"compare s.toml --image theirs.png -o t/../theirs.png": "input theirs.png",
		"bench s.toml --trace s.toml":                          "--trace s.toml would overwrite the input s.toml",
		"bench s.toml --cpuprofile c.glb":                      "input c.glb",
		"bench s.toml --trace clips.glb":                       "input clips.glb",
		"bench s.toml --baseline old.json --trace old.json":    "input old.json",
		"bench --shaders glsl --trace glsl/lit.technique.glsl": "input glsl/lit.technique.glsl",
		"bench s.toml --trace t/new --cpuprofile 7/new":        "would overwrite --trace t/new",
		"report box.toml s.toml --quality low -o soft.html":    "input s.toml",
		"s.toml": "input shadowdemo.png",

		// A truth is an input if it exists, and an output if it does not.
		"compare box.toml --image theirs.png --truth shadowdemo.png -o theirs.png":     "input theirs.png",
		"compare box.toml --image theirs.png --truth shadowdemo.png -o shadowdemo.png": "input shadowdemo.png",
		"compare box.toml --image theirs.png --truth new.png -o new.png":               "would overwrite -o new.png",
	} {
		if _, said := run(t, 2, append(strings.Fields(line), "--size=8x8")...); !strings.Contains(said, want) {
			t.Errorf("%s said %q", line, said)
		}
	}
	if !maps.Equal(snapshot(t), before) {
		t.Error("a refused run changed the folder")
	}
	// Frames beside an input, and those of an earlier run, may be written.
	for range 2 {
		run(t, 0, "render", "s.toml", "--reference", "--size=8x8", "--first=1499999998", "--frames=2", "-o", "t/%d.png")
	}
	if got := len(snapshot(t)); got != len(before)+2 {
		t.Errorf("there are %d more files", got-len(before))
	}
}

func TestAnOutputMayNotReplaceWhatIsPrinted(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, err := os.Create("out.json")
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	var said strings.Builder
	args := strings.Fields("bench gone.glb --json --trace out.json")
	if testbed.Run(t.Context(), testbed.Options{}, args, stdout, &said) != 2 ||
		!strings.Contains(said.String(), "would overwrite standard output") {
		t.Errorf("it said %q", &said)
	}
}

// The scene is missing, so a command that began its work would complain of that.
func TestEveryCommandFirstChecksThatItCanWrite(t *testing.T) {
	enterProject(t)
	for _, line := range []string{
		"render -o m.bin/a.png", "render --frames 2 -o m.bin/%d.png", "render --frames 9 -o d%d.png",
		"compare -o d5.png",
		"compare --image theirs.png -o m.bin/a.png", "bench --trace t", "bench --cpuprofile m.bin/a", "report -o t",
	} {
		_, said := run(t, 1, append(strings.Fields(line), "gone.glb")...)
		if !strings.Contains(said, "not a directory") && !strings.Contains(said, "is a folder") {
			t.Errorf("%s said %q", line, said)
		}
	}
}

func TestFiguresArePrintedThoughTheDiskFills(t *testing.T) {
	enterProject(t)
	for line, want := range map[string]string{
		"compare --light=0 -o /dev/full": `"wrong"`, "compare --image theirs.png -o /dev/full": `"mean_error"`,
		"bench --frames=1 --warmup=0 --cpuprofile /dev/full": `"median_ms"`,
	} {
		out, said := run(t, 1, append(strings.Fields(line), "box.toml", "--json", "--size=8x8", "--quality=low")...)
		if !strings.Contains(out, want) || !strings.Contains(said, "/dev/full: no space left") {
			t.Errorf("%s printed %q and said %q", line, out, said)
		}
	}
}

func TestTheAdviceAfterAnInterruptionGivesExactlyTheMissingFrames(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, "", "box.toml", boxScene)
	// Frame 12 goes to a pipe. It is larger than the pipe's buffer, so the run waits there until it is interrupted.
	if err := syscall.Mkfifo("12.pfm", 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		if pipe, err := os.Open("12.pfm"); err == nil {
			defer pipe.Close()
			interrupt()
			_, _ = io.Copy(io.Discard, pipe)
		}
	}()
	common := strings.Fields("render box.toml --reference --view=depth --size=640x512 -o %d.pfm")
	var said strings.Builder
	status := testbed.Run(ctx, testbed.Options{}, append(common, "--first=11", "--frames=4"), io.Discard, &said)
	_, advice, _ := strings.Cut(said.String(), "go on with ")
	if status != 1 || advice != "--first 13 --frames 2\n" {
		t.Fatalf("it said %q", &said)
	}
	run(t, 0, append(common, strings.Fields(advice)...)...)
	if written, _ := filepath.Glob("*.pfm"); strings.Join(written, " ") != "11.pfm 12.pfm 13.pfm 14.pfm" {
		t.Errorf("in the end there are %v", written)
	}
}

func TestAClosedTerminalStopsARunUnlessUnderNohup(t *testing.T) {
	dir, program := t.TempDir(), build(t, "cmd/shadowdemo")
	testkit.WriteFile(t, dir, "box.toml", boxScene)
	args := strings.Fields("render box.toml --reference --size=32x32 --frames=1000000 -o f/%d.png")
	p := start(t, dir, "env", append([]string{"--default-signal=HUP", program}, args...)...)
	p.expect("frames:")
	for range 2 { // one from the terminal, and one from the shell
		_ = p.Process.Signal(syscall.SIGHUP) // it may have ended
	}
	p.expect("interrupted; the frames before it are whole")
	left, _ := filepath.Glob(dir + "/f/.*")
	if p.Wait() == nil || p.ProcessState.ExitCode() != 1 || len(left) > 0 {
		t.Errorf("it ended with %v, and left %v", p.ProcessState, left)
	}
	p = start(t, dir, "nohup", append([]string{program}, args...)...)
	p.expect("frames:")
	status := string(read(t, fmt.Sprintf("/proc/%d/status", p.Process.Pid)))
	if !regexp.MustCompile(`SigIgn:\s*\w*[13579bdf]\n`).MatchString(status) { // SIGHUP is the lowest bit
		t.Error("under nohup it does not ignore SIGHUP")
	}
	if err := p.Process.Signal(syscall.SIGTERM); err != nil || p.Wait() == nil {
		t.Errorf("it had ended, with %v", err)
	}
}
