package scenefile

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/shadowpass/shadowpass/scene"
)

// A Shader is a group's, with no GLSL or images yet.
type Shader struct {
	scene.Shader
	Where    string
	Parts    []string          // of a model; none for all of it
	Pictures map[string]string // the path of each texture
}

func (r *reader) shader(group table) *Shader {
	if !group.has("shader") {
		return nil
	}
	t := group.table("shader").allow("file displacement animated params textures parts")
	t.require("file")
	s := &Shader{Parts: t.strings("parts"), Pictures: map[string]string{}}
	s.Name, s.Where = r.path(t, "file")
	s.Displacement, s.Animated = t.float("displacement", 0, notNegative()), t.flag("animated", false)
	s.Params = map[string][]float32{}
	params, textures := t.table("params"), t.table("textures")
	for _, name := range params.keys {
		s.Params[name] = params.numbers(name)
	}
	for _, name := range textures.keys {
		s.Pictures[name], _ = r.path(textures, name)
	}
	return s
}

// numbers reads a number, a list of them, a truth value or a colour in quotes.
func (t table) numbers(key string) (list []float32) {
	switch v := t.fields[key]; v.kind {
	case unstable.String:
		color := t.color(key, radiance, mgl32.Vec3{})
		return color[:]
	case unstable.Bool:
		return []float32{map[bool]float32{true: 1}[t.flag(key, false)]}
	case unstable.Array:
		for _, item := range v.items {
			list = append(list, float32(t.numberIn(key, item, anything())))
		}
		return list
	default:
		return []float32{t.float(key, 0, anything())}
	}
}
