package selfcheck

import (
	_ "embed"
	"strings"

	"github.com/shadowpass/shadowpass/render"
)

var (
	//go:embed yard.toml
	yard string
	//go:embed room.toml
	room string
)

// table returns a table of a scene file.
func table(header string, keys ...string) string {
	return "\n" + header + "\n" + strings.Join(keys, "\n") + "\n"
}

// checks lists them. Each limit is about twice the error on Mesa's drivers, to allow for other sample patterns and
// rounding, and well under the error that leaving out its pass gives.
func checks() []check {
	light := func(keys ...string) string { return table("[[light]]", keys...) }
	sun := light(`type = "sun"`, "direction = [0.7, -0.7, 0.4]", "intensity = 2")
	lamps := light(`type = "point"`, "position = [0, 2.6, 0.5]", "intensity = 6") +
		light(`type = "spot"`, "position = [4, 4, 3]", "target = [0, 0, 0]", "intensity = 50")
	wide := light(`type = "point"`, "position = [0.3, 3, 0.8]", "intensity = 25", "size = 0.8")
	pane := func(x string, keys ...string) string {
		return table("[[shape]]", append(keys, `type = "box"`, "position = ["+x+", 1.2, 3]", "size = [2, 2.4, 0.1]")...)
	}
	crossed := func(degrees, glow string) string {
		return pane("0", "transmission = 1", "roughness = 0", "color = 0.4", "cast = false", "emissive = "+glow,
			"rotation = [0, "+degrees+", 0]")
	}
	floor := "version = 1\nexposure = 1\nsky.ambient = 0\nground = { color = 0.5, specular = 0, size = 99 }\n" +
		"camera = [{ position = [0, 2, 2], target = [0, 0, 0] }]\nlight = [{ type = 'sun', intensity = 3.14159265 }]"
	linear := func(f render.Frame) render.Frame {
		f.Linear = true
		return f
	}
	plain, medium := linear(render.Frame{Quality: render.QualityMedium}), render.QualityMedium
	filtered := func(filter render.Filter) render.Frame {
		return linear(render.Frame{Quality: medium, Filter: filter})
	}
	lit := yard + sun + lamps
	return []check{
		{"known light", floor, plain, byLambert, 0.5},
		{"depth, normal, albedo, id", lit, plain, byData, 1},
		{"shadows: hard", lit, filtered(render.FilterHard), byShadowsAndLight, 1},
		{"shadows: pcf", lit, linear(render.Frame{}), byShadowsAndLight, 1},
		{"shadows: exact", lit, filtered(render.FilterExact), byShadowsAndLight, 1},
		{"shadows: moments", lit, linear(render.Frame{Quality: render.QualityLow, Technique: "moments"}),
			byShadowsAndLight, 1},
		{"soft shadows: pcf", yard + wide, plain, byLight, 2},
		{"soft shadows: pcss", yard + wide, filtered(render.FilterPCSS), byLight, 2},
		{"soft shadows: exact", yard + wide, filtered(render.FilterExact), byLight, 2},
		{"kept maps", lit, render.Frame{Quality: medium}, byFreshMaps, 0.2},
		{"rectangle", yard + light(`type = "rect"`, "position = [0, 3.5, 0]", "size = [1.5, 1]", "intensity = 20"),
			plain,
			byLight, 2},
		{"glass and its tints", yard + sun + pane("-1.2", "transmission = 1", "roughness = 0",
			"color = [1, 0.3, 0.2]") +
			pane("2", "transmission = 1", "roughness = 0.3", "thickness = 0.1", "color = [0.3, 1, 0.4]"), plain,
			byLight, 2},
		{"crossing layers", yard + sun + crossed("50", "[0.3, 0, 0]") + crossed("-50", "[0, 0, 0.3]"), plain,
			byLight, 1},
		{"fog", lit + table("[fog]", "density = 0.08", "falloff = 4"), plain, byLight, 1.5},
		{"SSAO", yard + sun, linear(render.Frame{Quality: medium, Ambient: render.AmbientOccluded,
			View: render.ViewAmbient}),
			byLight, 2.5},
		{"bounced light", room, linear(render.Frame{Ambient: render.AmbientBounced}), byPaths, 16},
		{"reflections", strings.Replace(yard, "color = 0.6", "color = 0.9, metallic = 1, roughness = 0", 1) + sun,
			linear(render.Frame{Quality: medium, Ambient: render.AmbientBounced}), byPaths, 9},
		{"panorama", strings.Replace(yard, "\nsky =", "\n# sky =", 1) + sun, plain, byLight, 1},
		{"tone mappers", lit, render.Frame{Quality: render.QualityLow, Exposure: 2}, byToneMapping, 0.1},
		{"bloom", "bloom = 0.4\n" + yard + wide, render.Frame{Quality: medium, Exposure: 2}, byLight, 1},
		{"demo: figures, textures", "demo", render.Frame{Quality: medium, Time: 3}, byLight, 2.5},
		{"other views", lit, render.Frame{Quality: render.QualityLow}, byDrawing, 0},
	}
}
