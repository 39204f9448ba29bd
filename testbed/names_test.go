//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

func TestFlagsTakeAnyLetterCase(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.WriteFile(t, "", "box.toml", boxScene)
	const flags = "--filter=PCSS --quality=Low --view=Shadow --cull=SERIAL --splits=Logarithmic --ambient=Flat " +
		"--disable=LOD,Cache"
	for name, line := range map[string]string{"mixed.png": flags, "lower.png": strings.ToLower(flags)} {
		run(t, 0, append(strings.Fields(line), "render", "box.toml", "--size=32x32", "-o", name)...)
	}
	if !bytes.Equal(read(t, "mixed.png"), read(t, "lower.png")) {
		t.Error("the pictures differ")
	}
	run(t, 0, "inspect", "Demo")
}

func TestInspectListsTheNamesThatSceneFilesAskFor(t *testing.T) {
	t.Chdir(t.TempDir())
	b := testkit.Triangle()
	b.Floats(4, make([]float32, 12)...)
	b.Floats(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
	const many = 5000
	var props strings.Builder
	for i := range many {
		fmt.Fprintf(&props, `,{"name":"prop %d"}`, i)
	}
	testkit.WriteFile(t, "", "m.glb", b.GLB(`"materials":[{"name":"steel"},{"name":"gold"}],"skins":[{"joints":[1]}],
	"extensions":{"KHR_materials_variants":{"variants":[{"name":"royal"}]}},
	"meshes":[{"name":"mail","primitives":[{"material":0,"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2},
		"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}}}]}],
	"nodes":[{"name":"Old \"body\"","mesh":0,"skin":0},{"name":"hand.l"},{},{"name":"hand.l"}`+props.String()+`]`))
	type names struct {
		Model                            string
		Nodes, Joints, Meshes, Materials []string
	}
	const model = "[[model]]\nfile = 'm.glb'\nvariant = 'royal'\n"
	testkit.WriteFile(t, "", "s.toml", boxScene+model+model+`hide = ["gold", "mail", "Old \"body\""]`)
	for file, material := range map[string]string{"m.glb": "steel", "s.toml": "gold"} {
		out, _ := run(t, 0, "inspect", file, "--json")
		got := decode[struct{ Names []names }](t, out).Names
		if len(got) != 1 || len(got[0].Nodes) != many+2 {
			t.Fatalf("%s gave %.200v", file, got)
		}
		got[0].Nodes = got[0].Nodes[:3]
		want := names{"m.glb", []string{`Old "body"`, "hand.l", "prop 0"}, []string{"hand.l"}, []string{"mail"},
			[]string{material}}
		if !reflect.DeepEqual(got[0], want) {
			t.Errorf("%s gave %q", file, got)
		}
		out, _ = run(t, 0, "inspect", file)
		for _, text := range []string{
			"joints: 1\n    \"hand.l\"\n", `"Old \"body\"" "prop 0"`, "and 4801 more", `"mail"`, material,
		} {
			if !strings.Contains(out, text) || strings.Count(out, "\n") > 60 {
				t.Errorf("%s lacks %q, or is too long:\n%s", file, text, out)
			}
		}
	}
}
