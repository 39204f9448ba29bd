package shaders_test

import (
	"fmt"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/shaders"
)

func Example() {
	const lookup = "float shadowFilter(ShadowLookup s) { return shadowTap(s, s.texel); }"
	set := new(shaders.Set).WithTechnique("mine", lookup)
	// Pass it to the renderer as render.Options.Shaders, and choose it with render.Frame.Technique.
	fmt.Println(set.Techniques())
	// Output: [mine moments]
}

func TestWriteNeverOverwritesAndLoadFallsBack(t *testing.T) {
	dir := t.TempDir()
	mine := testkit.WriteFile(t, dir, "filter.glsl", "\xef\xbb\xbfmine")
	if err := shaders.Write(dir); err == nil {
		t.Error("it wrote over a file")
	}
	set, err := shaders.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	if text, path, err := set.File("filter.glsl"); text != "mine" || path != mine || err != nil {
		t.Errorf("got %q from %s, with %v", text, path, err)
	}
	if _, path, err := set.File("sky.glsl"); path != "sky.glsl" || err != nil {
		t.Errorf("the sky is from %s, with %v", path, err)
	}
}
