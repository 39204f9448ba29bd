//go:build cgo && linux

package testbed_test

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/testbed/internal/selfcheck"
)

// The two runs have different garbage in new storage: NaN, and a plausible number.
func TestCheckPassesUnderTheAuditAndEveryProgramLinksElsewhere(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws every pass twice")
	}
	testkit.NeedProgram(t, "glslangValidator")
	program, captured := build(t, "cmd/shadowdemo"), t.TempDir()
	var reports []selfcheck.Report
	for i, garbage := range []byte{0xff, 0x3e} {
		audit := testkit.NewAudit(t, garbage)
		check := exec.CommandContext(t.Context(), program, "check", "--json", fmt.Sprint("--no-extensions=", i == 1))
		check.Env = append(append(os.Environ(), audit.Environment...), "MESA_SHADER_CAPTURE_PATH="+captured)
		reports = append(reports, decode[selfcheck.Report](t, output(t, check)))
		if found := audit.Findings(t); len(found) > 0 || !reports[i].Passed {
			t.Errorf("the audit found %q, and the report is %+v", found, reports[i])
		}
	}
	for i, c := range reports[0].Checks {
		if other := reports[1].Checks[i]; other.Error != c.Error {
			t.Errorf("%s is %v%% out with one kind of garbage, and %v%% with another", c.Name, c.Error, other.Error)
		}
	}
	files, _ := filepath.Glob(filepath.Join(captured, "*.shader_test"))
	linked := map[string]bool{}
	for _, file := range files {
		_, stages, _ := strings.Cut(string(read(t, file)), "[vertex shader]\n")
		if vertex, fragment, ok := strings.Cut(stages, "[fragment shader]\n"); ok && !linked[stages] {
			linked[stages] = true
			output(t, exec.CommandContext(t.Context(), "glslangValidator", "-l",
				testkit.WriteFile(t, captured, "a.vert", vertex), testkit.WriteFile(t, captured, "a.frag", fragment)))
		}
	}
	if len(linked) < 50 {
		t.Errorf("only %d programs were captured", len(linked))
	}
}

func TestCheckFailsWhereAShaderIsBroken(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws every pass")
	}
	dir := t.TempDir()
	for file, change := range map[string][2]string{
		"lookup.glsl":  {"s.texel = p.xy * s.density", "s.texel = 0.97 * p.xy * s.density"},
		"probes.glsl":  {"Irradiance(sum.diffuse / total", "Irradiance(0.6 * sum.diffuse / total"},
		"tonemap.glsl": {"#include", "#define pow(a, b) pow(a, (b) * 1.1)\n#include"},
	} {
		text := string(read(t, filepath.Join("../shaders/glsl", file)))
		if !strings.Contains(text, change[0]) {
			t.Fatalf("%s no longer has %q", file, change[0])
		}
		testkit.WriteFile(t, dir, file, strings.Replace(text, change[0], change[1], 1))
	}
	out, said := run(t, 1, "check", "--shaders", dir)
	for _, name := range []string{"shadows: hard", "shadows: exact", "bounced light", "tone mappers"} {
		if !strings.Contains(said, name) || strings.Contains(said, "albedo") || !strings.Contains(out, "WRONG") {
			t.Errorf("%s should have failed, and the views of data not; it said %s%s", name, said, out)
		}
	}
}

func TestADeviceIsChosenByItsNumberOrName(t *testing.T) {
	line := []string{"bench", stillLife, "--size=16x9", "--frames=1", "--warmup=1", "--quality=low", "--json",
		"--device"}
	first, _ := run(t, 0, append(line, "0")...)
	name := strings.Fields(decode[struct{ Renderer string }](t, first).Renderer)[0]
	run(t, 0, append(line, strings.ToUpper(name))...)
	if _, said := run(t, 1, append(line, "no such")...); !strings.Contains(said, "0 is "+name) {
		t.Errorf("it said %s", said)
	}
}

func TestTheProgramStartsWithoutOpenGLOrX11(t *testing.T) {
	program, err := elf.Open(build(t, "cmd/shadowdemo"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = program.Close() })
	needed, err := program.ImportedLibraries()
	if err != nil || slices.ContainsFunc(needed, regexp.MustCompile("^lib(E?GL|X)").MatchString) {
		t.Errorf("it needs %v; %v", needed, err)
	}
}
