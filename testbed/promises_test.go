//go:build cgo && linux

package testbed_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// TestPromisedFlags lists the flags that have been released. Add to it, but never take from it.
func TestPromisedFlags(t *testing.T) {
	const scene = "size camera clip scene variant "
	const draw = scene + "quality filter cull light-size msaa image-budget shaders check-index no-extensions disable " +
		"ambient environment exposure splits "
	for command, flags := range map[string]string{
		"": draw + "time view light version",
		"render": draw + "time view light output reference frames first fps bounces samples " +
			"noise time-limit seed checkpoint denoise device",
		"check": "json shaders no-extensions device", "merge": "output",
		"compare": draw + "time light output mask max-wrong max-gross max-missing json " +
			"image view bounces samples max-error max-worst truth",
		"bench":   draw + "frames warmup sweep trace cpuprofile json baseline max-slowdown",
		"report":  draw + "time output",
		"inspect": scene + "time json",
	} {
		help, _ := run(t, 0, append(strings.Fields(command), "--help")...)
		for flag := range strings.FieldsSeq(flags) {
			if !strings.Contains(help, " --"+flag+" ") {
				t.Errorf("%q has lost --%s", command, flag)
			}
		}
	}
}

// keys adds the path of every key in a JSON text, with nothing for the index of an array.
func keys(paths map[string]bool, prefix string, text json.RawMessage) {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	if json.Unmarshal(text, &object) != nil && json.Unmarshal(text, &array) != nil {
		return
	}
	for key, value := range object {
		paths[prefix+key] = true
		keys(paths, prefix+key+".", value)
	}
	for _, value := range array {
		keys(paths, prefix, value)
	}
}

func under(parent, names string) (paths string) {
	for name := range strings.FieldsSeq(names) {
		paths += " " + parent + "." + name
	}
	return paths
}

// TestPromisedJSONKeys does the same for the keys of --json.
func TestPromisedJSONKeys(t *testing.T) {
	const small = " --size=64x36 --quality=low --filter=hard"
	const camera, score = "index name world view projection", "scored wrong gross soft_error coverage lit missing"
	character := testkit.WriteFile(t, t.TempDir(), "c.glb", testkit.Character())
	for line, promised := range map[string]string{
		"inspect " + character: "triangles instances materials bounds.min bounds.max nodes.0 warnings scenes variants" +
			under("clips", "index name duration model bytes tracks constant_tracks"),
		"inspect " + stillLife: under("camera", camera) + under("cameras", camera) +
			under("lights", "index name type position direction color intensity range inner_angle outer_angle"),
		"compare " + stillLife + small: score + under("lights", score+" light type") +
			under("ambient", "scored mean_error flat_error"),
		"bench --frames=1 --warmup=1 " + stillLife + small: "median_ms p99_ms gpu draw_calls shadow_draw_calls " +
			"objects_drawn shadow_views shadow_views_drawn casters still_casters lights_visible lights_unshadowed " +
			"objects_hidden triangles shadow_triangles noise_percent ambient splits " +
			"characters_posed characters_untraced allocs_per_frame frames size quality filter cull cores renderer" +
			under("stages", "advance.median_ms advance.p99_ms plan see shadows main finish") +
			under("passes", "pass ms draw_calls triangles") +
			under("lights", "light name type ms draw_calls triangles cull_ms maps reach_percent"),
		"bench --sweep --frames=1 --warmup=1 " + stillLife + small: under("sweep", "flags ratio median_ms"),
	} {
		out, _ := run(t, 0, append(strings.Fields(line), "--json")...)
		found := map[string]bool{}
		keys(found, "", json.RawMessage(out))
		for path := range strings.FieldsSeq(promised) {
			if !found[path] {
				t.Errorf("%s has lost %s", line, path)
			}
		}
	}
}
