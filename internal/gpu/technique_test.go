package gpu_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/shaders"
)

const (
	caster = "vec4 shadowCaster(ShadowCaster c) { return vec4(c.depth); }\n"
	pass   = "vec4 shadowPass(ShadowPass p) {}\n"
	lookup = "float shadowFilter(ShadowLookup s) {}\n"
	format = "#define MAP_FORMAT r8\n"
)

func readTechnique(text string) (gpu.Technique, error) {
	return gpu.ReadTechnique(new(shaders.Set).WithTechnique("t", text), "t")
}

func TestDeclarationsAsPeopleWriteThem(t *testing.T) {
	got, err := readTechnique("// #define MAP_FORMAT r8\r\n  #  define\tMAP_FORMAT  RG16F // half\r\n" +
		"/* #define MAP_BORDER 1\n#define MAP_BORDER 2 */\n#define MAP_PASSES 3\r\n" +
		"#define MAP_BORDER /* wide */ 9\n" + caster + pass + lookup)
	if want := (gpu.Technique{Format: "rg16f", Passes: 3, Border: 9}); got != want || err != nil {
		t.Errorf("got %+v, and %v", got, err)
	}
}

func TestATechniqueMayIncludeOtherFiles(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "wide.glsl", format+"#define MAP_BORDER 9")
	testkit.WriteFile(t, dir, "t.technique.glsl", "#include \"technique.glsl\"\n#include \"wide.glsl\"\n"+caster+lookup)
	testkit.WriteFile(t, dir, "u.technique.glsl", format+`#include "wide.glsl"`)
	set, err := shaders.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := gpu.ReadTechnique(set, "t"); got != (gpu.Technique{Format: "r8", Border: 9}) || err != nil {
		t.Errorf("got %+v, and %v", got, err)
	}
	_, err = gpu.ReadTechnique(set, "u")
	if !strings.Contains(fmt.Sprint(err), "wide.glsl:1: MAP_FORMAT is defined") {
		t.Errorf("got %v", err)
	}
}

// technique.glsl promises these names to techniques.
func TestTheRendererHasNoNameThatBeginsWithMy(t *testing.T) {
	paths, _ := filepath.Glob("../../shaders/glsl/*.glsl")
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, shaders.TechniqueSuffix) })
	if len(paths) == 0 {
		t.Fatal("there are no shaders")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		code := regexp.MustCompile(`//.*`).ReplaceAll(text, nil)
		if name := regexp.MustCompile(`(?i)\bmy\w*`).Find(code); name != nil || err != nil {
			t.Errorf("%s: %q, %v", path, name, err)
		}
	}
}

func TestWrongDeclarationsGiveTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"/*\n*/\n#define MAP_FORMAT rgb32f":          ":3: there is no format",
		"#define MAP_PASS 1":                         `:1: MAP_PASS means nothing to the renderer; did you mean`,
		"#define MAP_PASSES 17":                      ":1: MAP_PASSES must be a whole number from 0 to 16",
		"#define MAP_BORDER -1":                      ":1: MAP_BORDER must be",
		"#define MAP_BORDER 1\n#define MAP_BORDER 2": ":2: MAP_BORDER is defined twice",
		"#define MAP_PASSES 1":                       ": passes need a map",
		caster + lookup:                              ": shadowCaster would never run",
		format + caster + pass:                       ": shadowPass would never run",
		format + "vec2 shadowCaster(":                ": it must define: vec4 shadowCaster(ShadowCaster c)",
		format + caster:                              ": it must define: float shadowFilter",
		"\n #version 410 core":                       ":2: leave out #version",
		format + caster + lookup + "s.depth":         ": s.depth is the renderer's own",
	} {
		if _, err := readTechnique(text); !strings.HasPrefix(fmt.Sprint(err), "t.technique.glsl"+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTechnique(f *testing.F) {
	moments, _, _ := new(shaders.Set).File("moments.technique.glsl")
	f.Add(moments)
	f.Add("#include \"t.technique.glsl\"\n#define MAP_BORDER 4 /* a */")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := readTechnique(text)
		if err != nil && !strings.HasPrefix(err.Error(), "t.technique.glsl:") ||
			err == nil && (got.Passes > 0 || got.Format != "") && !slices.Contains(gpu.MapFormats(), got.Format) {
			t.Errorf("got %+v, and %v", got, err)
		}
		_, _ = gpu.Expand(new(shaders.Set).WithTechnique("t", text), "caster.frag.glsl", "t", glsl.Code{})
	})
}
