package glsl

import (
	"strings"
	"testing"
)

func TestOnlyDeclaredNamesGetThePrefix(t *testing.T) {
	const want = `
#define @PI 3.14 // float hidden;
uniform vec3 @color, @other[2];
const float[2] @steps = float[2](1.0, @PI); /* void gone() {}
*/ struct @Pair { vec3 color; };
float @noise(vec2 at) { float local = 1e3; return local; }
void @setSurface(inout MaterialSurface s) { s.color = @color * @noise(s.uv); }`
	code := Code{Text: "#version 330" + strings.ReplaceAll(want, "@", "")}
	if got := strings.ReplaceAll(code.Prefixed(), Prefix, "@"); got != want {
		t.Errorf("got %s", got)
	}
	if n := code.Names(); !n.Used["uv"] || n.Used["hidden"] || n.Used["gone"] || len(n.Declared) != 7 {
		t.Errorf("got %v", n)
	}
}

func FuzzPrefixed(f *testing.F) {
	f.Add("uniform float a;\n#define b \\\n a\nstruct c { int a; }; /*")
	f.Fuzz(func(t *testing.T, text string) {
		if got := (Code{Text: text}).Prefixed(); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("its lines moved: %q", got)
		}
	})
}
