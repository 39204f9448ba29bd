//go:build cgo && linux

package testbed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

func TestTheScorerPassesALampNearOrOnASurface(t *testing.T) {
	const text = `version = 1
camera = [{ position = [4, 3, 6], target = [0, 0.5, 0] }]
light = [{ type = "point", position = [2, %v, 0] }]
shape = [{ type = "box", position = [0, 0.5, 0] }, { %s }]`
	for name, c := range map[string]struct {
		height float64
		floor  string
	}{
		"high":         {3, "type = 'plane', size = 20"},
		"low":          {0.2, "type = 'plane', size = 20"},
		"lower":        {0.02, "type = 'plane', size = 200"},
		"on the floor": {0, "type = 'plane', size = 20"},
		"on a slab":    {0.3, "type = 'box', size = [20, 0.4, 20], position = [0, 0.1, 0]"},
		"on a slope":   {0.35265396, "type = 'plane', size = 20, rotation = [0, 0, 10]"},
	} {
		path := testkit.WriteFile(t, t.TempDir(), "s.toml", fmt.Sprintf(text, c.height, c.floor))
		out, said := run(t, 0, "compare", path, "--light=0", "--size=320x180", "--json")
		f := decode[struct{ Wrong, Missing, Lit float64 }](t, out)
		if f.Wrong > 0.1 || f.Missing > 0 || f.Lit < 70 || f.Lit > 100 || strings.Contains(said, "warning") {
			t.Errorf("%s: got %s and %q", name, out, said)
		}
	}
}

func TestAFloorShadesALampThatIsJustUnderIt(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "s.toml", `version = 1
camera = [{ position = [4, 3, 6], target = [0, 0.5, 0] }]
light = [{ type = "point", position = [2, -0.0001, 0], range = 9 }]
shape = [{ type = "box", position = [0, 0.5, 0] }, { type = "plane", size = 20 }]`)
	out, _ := run(t, 0, "compare", path, "--light=0", "--size=160x90", "--json")
	if f := decode[struct{ Scored, Lit float64 }](t, out); f.Scored == 0 || f.Lit != 0 {
		t.Errorf("got %s", out)
	}
}
