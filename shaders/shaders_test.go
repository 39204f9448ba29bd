package shaders_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/shaders"
)

func Example() {
	var builtIn *shaders.Set
	source, err := builtIn.WithFilter("float shadowFilter(ShadowLookup s) { return shadowTap(s, s.texel); }").Source("main.frag.glsl")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(source.Text, "float shadowFilter("))
	// Output: 1
}

func TestDriverLogsGetFileAndLine(t *testing.T) {
	source, err := new(shaders.Set).WithFilter("\n\noops").Source("main.frag.glsl", "CUTOUT")
	if err != nil {
		t.Fatal(err)
	}
	line := 1 + slices.Index(strings.Split(source.Text, "\n"), "oops")
	for _, format := range []string{"0:%d(4): error", "0(%d) : error C0000", "ERROR: 0:%d: oops"} {
		if got := source.Explain(fmt.Sprintf(format, line)).Error(); !strings.HasPrefix(got, "filter.glsl:3") {
			t.Errorf("got %q", got)
		}
	}
}
