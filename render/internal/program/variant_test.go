package program

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/shadowpass/shadowpass/internal/gltest"
	"github.com/shadowpass/shadowpass/internal/gltftest"
)

func TestEveryShaderVariantIsGLSL410(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs no Go code of ours")
	}
	gltest.NeedProgram(t, "glslangValidator")
	// No stage looks at the other's features, so each is tried with all of its own.
	variants := probes()
	for bits := range Feature(allFeatures + 1) {
		variants = append(variants, Variant{Files: Depth, Features: bits}, Variant{Files: Main, Features: bits})
		if bits&(Posed|Skinned|Extras) != 0 {
			continue
		}
		for _, filter := range []string{"hard", "pcf", "pcss", "exact"} {
			for _, view := range []string{"", "shadow", "cascades", "density"} {
				variants = append(variants, Variant{Main, bits, Style{Filter: filter, View: view}})
			}
		}
	}
	dir, paths := t.TempDir(), []string{}
	for i, v := range variants {
		vertex, fragment, err := v.sources(nil)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, gltftest.Write(t, dir, fmt.Sprint(i, ".vert"), vertex.Text),
			gltftest.Write(t, dir, fmt.Sprint(i, ".frag"), fragment.Text))
	}
	if out, err := exec.CommandContext(t.Context(), "glslangValidator", paths...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
