package gpu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/shaders"
)

func TestDriverLogsGetFileAndLine(t *testing.T) {
	source, err := gpu.Expand(new(shaders.Set).WithTechnique("t", "\n\noops"), "main.frag.glsl", "t", glsl.Code{},
		"CUTOUT")
	if err != nil {
		t.Fatal(err)
	}
	line := 1 + slices.Index(strings.Split(source.Text, "\n"), "oops")
	for _, format := range []string{"0:%d(4): error", "0(%d) : error C0000", "ERROR: 0:%d: oops"} {
		if got := source.Explain(fmt.Sprintf(format, line)).Error(); !strings.HasPrefix(got, "t.technique.glsl:3") {
			t.Errorf("got %q", got)
		}
	}
}
