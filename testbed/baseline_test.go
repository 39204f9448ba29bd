//go:build cgo && linux

package testbed_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

func TestBenchComparesWithABaseline(t *testing.T) {
	dir := t.TempDir()
	bench := func(status int, baseline string, flags ...string) (out, said string) {
		return run(t, status, append([]string{
			"bench", stillLife, "--size=32x18", "--quality=low", "--frames=2", "--warmup=0",
			"--baseline", testkit.WriteFile(t, dir, "old.json", baseline),
		}, flags...)...)
	}
	out, said := bench(0, `{"median_ms":1e9,"size":"9x9","noise_percent":1e6}`, "--max-slowdown=0", "--json")
	type change struct {
		Slowdown float64 `json:"slowdown_percent"`
		Noise    float64 `json:"noise_percent"`
	}
	if got := decode[struct{ Baseline change }](t, out).Baseline; got.Slowdown > -99 || got.Noise < 1e6 ||
		!strings.Contains(said, "size 9x9, and this run has 32x18") {
		t.Errorf("got %+v, and %q", got, said)
	}
	if text, _ := bench(0, out); !strings.Contains(text, "the noise is") {
		t.Errorf("it printed %s", text)
	}
	for baseline, want := range map[string]string{
		`{"median_ms":0.001}`: "above --max-slowdown 5", `{"sweep":[]}`: "old.json: it has no median_ms",
		"frame 3 ms": "old.json: it is not what",
	} {
		if _, said := bench(1, baseline, "--max-slowdown=5"); !strings.Contains(said, want) {
			t.Errorf("it said %q, not %q", said, want)
		}
	}
	trace := filepath.Join(dir, "trace.json")
	if bench(1, `{"median_ms":0.001}`, "--max-slowdown=5", "--trace", trace); len(read(t, trace)) == 0 {
		t.Error("the slow run left no trace")
	}
	bench(2, "", "--sweep")
	run(t, 2, "bench", "--max-slowdown=5")
}

func TestAMisspeltShaderGetsAWarning(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "fliter.glsl", "")
	testkit.WriteFile(t, dir, "mine.glsl", "")
	testkit.WriteFile(t, dir, "atlas.frag.glsl", "#include \"mine.glsl\"\nout vec4 c;\nvoid main() { c = vec4(1); }\n")
	_, said := run(t, 0, "render", stillLife, "--size=8x8", "--quality=low", "--shaders", dir,
		"-o", filepath.Join(dir, "out.png"))
	if !strings.Contains(said, `did you mean "filter.glsl"?`) || strings.Contains(said, "mine.glsl") {
		t.Errorf("it said %q", said)
	}
	testkit.WriteFile(t, dir, "variance.glsl", "")
	if _, said = run(t, 2, "bench", "--shaders", dir, "--filter=variance"); !strings.Contains(said, ".technique.glsl") {
		t.Errorf("it said %q", said)
	}
}
