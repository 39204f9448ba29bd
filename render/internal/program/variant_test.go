package program

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

func TestShaderVariantsAreGLSL410(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs no Go code of ours")
	}
	testkit.NeedProgram(t, "glslangValidator")
	variants, random := sampleVariants(), rand.New(rand.NewPCG(1, 2))
	variants = append(variants, techniqueVariants("moments", gpu.Technique{Format: "r8", Passes: 1})...)
	either := func() bool { return random.IntN(2) == 0 }
	const allFeatures = Textured<<pbr.MapCount - 1
	const views = "color color color shadow cascades density ambient depth normal albedo id"
	for _, filter := range []string{"hard", "pcf", "pcss", "exact"} {
		for view := range strings.FieldsSeq(views) {
			for _, files := range []Files{
				Main(), Main(), Main(), Depth(), {"depth", "dense"}, {"depthnormal", "depthnormal"}, Screen("sky"),
				Screen("resolve"),
			} {
				v := Variant{files, Feature(random.Uint32()) & allFeatures, Style{
					Filter: filter, View: view, Samples: 4 * random.IntN(2), LogDepth: either(), RayCutouts: either(),
					Linear: either(), SSAO: either(), Tinted: either(), Panorama: either(),
				}}
				if v.PanoramaShown = v.Panorama && either(); v.Features&Layered == 0 {
					v.Features &^= Sheen | Coat | Glass | Refracts | allFeatures&^(Map(5)-1)
				} else if v.Features&Refracts != 0 {
					v.Features |= Glass
				}
				if files == Main() && filter == "pcf" && either() {
					v.Technique, v.OwnMap = "moments", true
				}
				variants = append(variants, v)
			}
		}
	}
	dir, paths := t.TempDir(), []string{}
	for i, v := range variants {
		vertex, fragment, err := v.sources(nil)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, testkit.WriteFile(t, dir, fmt.Sprint(i, ".vert"), vertex.Text),
			testkit.WriteFile(t, dir, fmt.Sprint(i, ".frag"), fragment.Text))
	}
	if out, err := exec.CommandContext(t.Context(), "glslangValidator", paths...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
