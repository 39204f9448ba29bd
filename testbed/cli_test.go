//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/testbed"
)

const stillLife = "../examples/scenes/still-life.toml"

func Example() {
	status := testbed.Run(context.Background(), testbed.Options{Name: "mine"}, []string{"render"}, os.Stdout, os.Stdout)
	fmt.Println(status)
	// Output:
	// mine: name the picture to write, as in: -o out.png
	// Run 'mine render --help' for usage.
	// 2
}

func run(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	return runWith(t, testbed.Options{}, status, args...)
}

func runWith(t *testing.T, o testbed.Options, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if got := testbed.Run(t.Context(), o, args, &out, &errs); got != status {
		t.Fatalf("%v: status %d, want %d\n%s", args, got, status, &errs)
	}
	return out.String(), errs.String()
}

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err, text)
	}
	return v
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestWrongUsageAndFailure(t *testing.T) {
	for _, line := range []string{
		"--nonsense", "rendr", "bench --cull fast", "bench --disable cash", "render -o a.glb",
		"render -o a.png --frames 2", "inspect --size 0x9", "inspect a b", "view a.glb", "render -o -",
		"report", "report -o a.toml", "report -o a.html --size 9000x9000", "bench --splits even",
	} {
		run(t, 2, strings.Fields(line)...)
	}
	for _, line := range []string{
		"inspect gone.glb", "inspect demo --clip fly", "inspect demo --camera 9", "render demo --light 99 -o a.png",
		"report demo gone.glb -o a.html", "report -o cli_test.go/a.html",
	} {
		run(t, 1, strings.Fields(line)...)
	}
}

func TestNamesCannotCommandTheTerminal(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "m.glb",
		testkit.Triangle().GLB(`"animations":[{"name":"a\u001b[2J\u009b\""}],"extensionsUsed":["X_materials_\u001b"]`))
	for status, args := range [][]string{
		{"inspect", path}, {"inspect", path, "--json"}, {"inspect", path, "--clip", "b"},
	} {
		if stdout, stderr := run(t, status/2, args...); strings.ContainsAny(stdout+stderr, "\x1b\u009b") {
			t.Errorf("%v printed %q", args, stdout+stderr)
		}
	}
}

func TestAFrameDoesNotDependOnWhereItsSequenceBegan(t *testing.T) {
	dir := t.TempDir()
	decals := testkit.WriteFile(t, dir, "s.toml", string(read(t, stillLife))+
		"[[shape]]\ntype='plane'\ncolor='#ff0000'\ncount=4\nspacing=0.5\nmotion={type='orbit',period=1}\n"+
		"[[shape]]\ntype='plane'\ncolor='#0000ff'\nsize=1.2\ncount=9\n")
	for _, first := range []int{0, 4} {
		run(t, 0, "render", decals, "--size=160x90", "--quality=low", "--fps=3", fmt.Sprint("--first=", first),
			fmt.Sprint("--frames=", 6-first), "-o", fmt.Sprint(dir, "/", first, "/%04d.png"))
	}
	last := read(t, dir+"/0/0005.png")
	if !bytes.Equal(last, read(t, dir+"/4/0005.png")) || bytes.Equal(last, read(t, dir+"/4/0004.png")) {
		t.Error("frame 5 differs between the runs, or nothing moves")
	}
}

func TestCompare(t *testing.T) {
	type score struct{ Wrong, Gross float64 }
	mask := filepath.Join(t.TempDir(), "mask.png")
	common := []string{stillLife, "--size=320x180", "--filter=pcf", "--json"}
	out, _ := run(t, 0, append([]string{"compare", "--max-gross=0.01", "-o", mask}, common...)...)
	if s := decode[score](t, out); s.Wrong == 0 || s.Wrong > 0.15 || !strings.Contains(out, "soft_error") {
		t.Errorf("got %s", out)
	}
	run(t, 0, "render", stillLife, "--reference", "--view=shadow", "--size=320x180", "-o", mask)
	run(t, 0, "compare", stillLife, "--mask", mask, "--max-gross=0")
	run(t, 1, "compare", stillLife, "--mask", mask, "--max-gross=1", "--light=1")
	_, stderr := run(t, 1, "compare", testkit.WriteFile(t, t.TempDir(), "c.glb", testkit.Character()), "--mask",
		mask)
	if !strings.Contains(stderr, "of its own") {
		t.Errorf("got %s", stderr)
	}
}

func TestCompareNoticesWhatIsMissingAltogether(t *testing.T) {
	// Every pixel of the shadows of these thin posts is near an edge, so without them nothing is gross.
	const yard = "version = 1\n[ground]\n[[camera]]\nposition = [0, 9, 0]\ndirection = [0, -1, 0]\n" +
		"[[light]]\ntype = 'sun'\ndirection = [1, -1, 0.3]\n"
	const posts = "[[shape]]\ntype = 'box'\nsize = [0.04, 2, 0.04]\ncount = 25\nspacing = 1\n"
	dir := t.TempDir()
	mask := filepath.Join(dir, "mask.png")
	bare, full := testkit.WriteFile(t, dir, "bare.toml", yard+posts+"cast = false"), testkit.WriteFile(t, dir,
		"full.toml",
		yard+posts)
	type figures struct{ Gross, Missing, Coverage, Lit float64 }
	run(t, 0, "render", bare, "--view=shadow", "--size=240x240", "-o", mask)
	out, said := run(t, 0, "compare", full, "--mask", mask, "--json")
	if f := decode[figures](t, out); f.Gross > 0.01 || f.Missing < 0.7*(100-f.Lit)/2 ||
		!strings.Contains(said, "missing") {
		t.Errorf("got %s and %q", out, said)
	}
	run(t, 1, "compare", full, "--mask", mask, "--max-missing=0.1")
	out, said = run(t, 0, "compare", full, "--size=240x240", "--json", "--max-missing=0")
	if f := decode[figures](t, out); f.Coverage < 80 || f.Coverage > 99 || strings.Contains(said, "warning") {
		t.Errorf("got %s and %q", out, said)
	}
	roofed := testkit.WriteFile(t, dir, "roofed.toml",
		yard+"[[shape]]\ntype = 'plane'\nsize = 900\nposition = [0, 10, 0]")
	if _, said = run(t, 0, "compare", roofed, "--size=64x36"); !strings.Contains(said, "almost nothing is lit") {
		t.Errorf("got %q", said)
	}
}

// The ground there is a hundred times as wide as the lamp's range, so its triangles are clipped hard.
func TestAHugeGroundDoesNotShadeItself(t *testing.T) {
	for _, time := range []string{"0", "0.5", "3"} {
		run(t, 0, "compare", "../examples/scenes/pillars.toml",
			"--light=1", "--size=160x90", "--max-gross=0.01", "--disable=lod", "--time", time)
	}
}

func TestBench(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.json")
	out, _ := run(t, 0, "bench", stillLife, "--size=64x36", "--quality=low", "--filter=hard", "--frames=3",
		"--warmup=1", "--json", "--trace", trace)
	if report := decode[struct{ Frames, Casters int }](t, out); report.Frames != 3 || report.Casters == 0 {
		t.Errorf("got %s", out)
	}
	if text := string(read(t, trace)); !json.Valid([]byte(text)) || !strings.Contains(text, "cull light 2") {
		t.Errorf("the trace is %s", text)
	}
	out, _ = run(t, 0, "bench", stillLife, "--size=64x36", "--quality=low", "--filter=hard", "--frames=1", "--warmup=1",
		"--sweep")
	if !strings.Contains(out, "--disable simd") {
		t.Errorf("the sweep is %s", out)
	}
}

type inspection struct {
	Triangles int
	Clips     []struct{ Duration float64 }
	Clip      *int
	Time      float64
	Bounds    struct{ Min, Max []float64 }
	Nodes     map[string][]float64
	Samples   []inspection
}

// TestPublicModels runs where the folder of public models lies beside the repository.
func TestPublicModels(t *testing.T) {
	const dir = "../../shared/gltf"
	list, err := os.ReadFile(filepath.Join(dir, "models.tsv"))
	if err != nil || testing.Short() {
		t.Skip("it needs ", dir, ", and is slow")
	}
	for _, line := range strings.Split(strings.TrimSpace(string(list)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		t.Run(fields[0], func(t *testing.T) {
			path := filepath.Join(dir, fields[1])
			want := decode[inspection](t, string(read(t, filepath.Join(dir, "expected", fields[0]+".json"))))
			for _, sample := range want.Samples {
				args := []string{"inspect", path, "--json", fmt.Sprint("--time=", sample.Time)}
				if sample.Clip != nil {
					args = append(args, "--clip="+strconv.Itoa(*sample.Clip))
				}
				out, _ := run(t, 0, args...)
				got := decode[inspection](t, out)
				if got.Triangles != want.Triangles || len(got.Clips) != len(want.Clips) {
					t.Fatalf("%d triangles and %d clips", got.Triangles, len(got.Clips))
				}
				b := sample.Bounds
				agree(t, args, append(got.Bounds.Min, got.Bounds.Max...), append(b.Min, b.Max...),
					math.Hypot(math.Hypot(b.Max[0]-b.Min[0], b.Max[1]-b.Min[1]), b.Max[2]-b.Min[2]))
				for node, m := range sample.Nodes {
					agree(t, args, got.Nodes[node], m, max(slices.Max(m), -slices.Min(m)))
				}
			}
			run(t, 0, "render", path, "--size=64x36", "--quality=low", "-o", filepath.Join(t.TempDir(), "out.png"))
		})
	}
}

func agree(t *testing.T, args []string, got, want []float64, scale float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-3*scale }) {
		t.Errorf("%v: got %v, want %v", args, got, want)
	}
}
