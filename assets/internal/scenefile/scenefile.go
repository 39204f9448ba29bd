// Package scenefile reads the TOML scene format that docs/scene-files.md describes.
package scenefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	version     = 1
	maxFileSize = 64 << 20
)

// A File is what a scene file says.
type File struct {
	Exposure        float32 // or 0
	Environment     scene.Environment
	ToneMapper      scene.ToneMapper
	Bloom           float32
	Sky             Sky
	Quality, Filter string // or ""
	Ground          *Ground
	Cameras         []Camera
	Lights          []Light
	Groups          []Group // the models, then the shapes
	Warnings        []string
}

// A Camera is a scene's, and what carries it, if anything does.
type Camera struct {
	scene.Camera
	On *Attachment
}

// A Light is likewise.
type Light struct {
	scene.Light
	On                 *Attachment
	TexturePath, Where string // of a picture that it projects
	Hidden             bool
}

// A Sky is what a scene file says of its sky, besides its Environment.
type Sky struct {
	Path, Where  string // of a panorama, if it names one
	Colored      bool   // it gives a colour of its own
	AmbientGiven bool
	// Idle are the keys that do nothing unless there is a panorama, and Covered those that one would replace.
	Idle, Covered []string
	NoSun         bool // a panorama's sun is not to be a light
}

// A Ground is a level square under the scene.
type Ground struct {
	Size     float32 // or 0 to suit the scene
	Height   float32
	Material *scene.Material
}

type reader struct {
	name     string
	newlines []int // their offsets
	shapes   map[string]*scene.Mesh
	models   map[string]Attachment // by name; the group is -1 if several have it
}

// where returns the file and line of an offset.
func (r *reader) where(offset int) string {
	return fmt.Sprintf("%s:%d", r.name, 1+sort.SearchInts(r.newlines, offset))
}

// ReadText returns a scene file as it is stored.
func ReadText(path string) ([]byte, error) { return files.Read(path, maxFileSize) }

// Parse reads a scene file, but not the models that it names. An error starts with the file and line.
func Parse(path string, text []byte) (*File, error) {
	text = files.TrimBOM(text)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s: the file is empty; a scene file starts with: version = %d", path, version)
	case bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")):
		return nil, fmt.Errorf("%s: it is saved as UTF-16, and TOML must be UTF-8", path)
	case files.IsLFSPointer(text):
		return nil, fmt.Errorf("%s: %w", path, files.ErrLFSPointer)
	}
	r := &reader{name: path, shapes: map[string]*scene.Mesh{}}
	for i, c := range text {
		if c == '\n' {
			r.newlines = append(r.newlines, i)
		}
	}
	root, err := parseTree(text)
	mistake, placed := errors.AsType[*placedError](err)
	if err != nil && !placed {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var f *File
	var doubts []placedError
	if err == nil {
		f = r.file(table{value: root, first: &mistake, doubts: &doubts})
	}
	if mistake != nil {
		return nil, fmt.Errorf("%s: %w", r.where(mistake.offset), mistake)
	}
	const mostWarnings = 10
	for _, d := range doubts[:min(len(doubts), mostWarnings)] {
		f.Warnings = append(f.Warnings, r.where(d.offset)+": "+d.Error())
	}
	if more := len(doubts) - mostWarnings; more > 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s: %d more colours are in doubt", path, more))
	}
	return f, nil
}

func (r *reader) file(t table) *File {
	if v := t.whole("version", version, between(1, maxNumber)); v > version {
		t.fail("version", "%d is newer than this program, which reads up to %d; update shadowpass", v, version)
	}
	t.allow("version exposure tonemap bloom shadows sky fog ground camera light model shape")
	if !t.has("version") {
		t.fail("version", "is missing; start the file with: version = %d", version)
	}
	shadows := t.table("shadows").allow("quality filter")
	f := &File{
		Exposure:    t.float("exposure", 0, positive()),
		Environment: environment(t.table("sky")),
		Sky:         r.sky(t.table("sky")),
		Quality:     shadows.choice("quality", "low", "medium", "high"),
		Filter:      shadows.choice("filter", "hard", "pcf", "pcss", "exact", "moments"),
	}
	f.Environment.Fog, f.Bloom = fog(t), t.float("bloom", 0, between(0, 1))
	mappers := []string{"default", "neutral", "agx", "none"}
	f.ToneMapper = scene.ToneMapper(max(slices.Index(mappers, t.choice("tonemap", mappers...)), 0))
	if g := t.table("ground").allow("size height " + materialKeys); t.has("ground") {
		f.Ground = &Ground{g.float("size", 0, positive()), g.float("height", 0, anything()), r.material(g, 0.45)}
	}
	r.nameModels(t)
	total := 0
	count := func(of table, copies int) {
		if total += copies; total > maxCopies {
			of.fail("count", "takes the file past the limit of %d copies", maxCopies)
		}
	}
	for _, c := range t.tables("camera") {
		f.Cameras = append(f.Cameras, Camera{camera(c), r.attachment(c)})
	}
	for _, l := range t.tables("light") {
		on := r.attachment(l)
		path, where := r.path(l, "texture")
		f.Lights = append(f.Lights, Light{light(l), on, path, where, l.flag("hidden", false)})
		if on != nil {
			count(l, on.Count)
		}
	}
	for _, key := range []string{"model", "shape"} {
		for _, g := range t.tables(key) {
			if key == "model" {
				f.Groups = append(f.Groups, r.model(g))
			} else {
				f.Groups = append(f.Groups, r.shape(g))
			}
			count(g, f.Groups[len(f.Groups)-1].Count)
		}
	}
	return f
}

// path returns the file that a key names, from the scene file's folder, and where the key is. Both are "" without it.
func (r *reader) path(t table, key string) (path, where string) {
	if !t.has(key) {
		return "", ""
	}
	if t.string(key) == "" {
		t.fail(key, "must name a file")
	}
	return r.resolve(t.string(key)), r.where(t.fields[key].offset)
}

func (r *reader) resolve(path string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.name), path)
}

func (r *reader) sky(t table) Sky {
	s := Sky{
		Colored: t.has("zenith") || t.has("horizon") || t.has("ground") ||
			t.has("glow"), AmbientGiven: t.has("ambient"),
		NoSun: !t.flag("sun", true),
	}
	given := func(keys string) []string {
		return slices.DeleteFunc(strings.Fields(keys), func(key string) bool { return !t.has(key) })
	}
	s.Idle = given("background sun")
	if s.Colored {
		s.Idle = append(s.Idle, given("rotation strength")...)
	}
	if t.flag("background", true) {
		s.Covered = given("zenith horizon ground glow")
	}
	s.Path, s.Where = r.path(t, "environment")
	return s
}

func environment(t table) scene.Environment {
	t.allow("zenith horizon ground ambient glow haze environment rotation strength background sun reach")
	day := scene.Daylight()
	return scene.Environment{
		Zenith:   t.color("zenith", radiance, day.Zenith),
		Horizon:  t.color("horizon", radiance, day.Horizon),
		Ground:   t.color("ground", radiance, day.Ground),
		Ambient:  t.float("ambient", day.Ambient, notNegative()),
		Glow:     t.float("glow", 0, notNegative()),
		Haze:     t.float("haze", 0, notNegative()),
		Rotation: t.radians("rotation", 0, anything()),
		Strength: t.float("strength", 0, positive()),

		AmbientReach:    t.float("reach", 0, positive()),
		PlainBackground: !t.flag("background", true),
	}
}

func fog(file table) scene.Fog {
	t := file.table("fog").allow("density color anisotropy height falloff")
	if !file.has("fog") {
		return scene.Fog{}
	}
	t.require("density")
	if !t.has("falloff") {
		t.forbid("without a falloff", "height")
	}
	f := scene.Fog{
		Density: t.float("density", 0, notNegative()), Color: t.color("color", reflectance, mgl32.Vec3{1, 1, 1}),
		Anisotropy: t.float("anisotropy", 0, between(-0.99, 0.99)),
		Height:     t.float("height", 0, anything()), Falloff: t.float("falloff", 0, positive()),
	}
	if f.Color == (mgl32.Vec3{}) {
		f.Color[0] = 1e-9 // smoke; in Go, zero would mean white
	}
	return f
}

// aim reads where a camera or light is and which way it points. With a target it keeps facing that as it moves.
func aim(t table, otherwise mgl32.Vec3) (geom.Affine, scene.Motion) {
	position := t.vector("position", mgl32.Vec3{})
	if t.has("target") {
		t.forbid("beside a target", "direction")
		t.table("motion").forbid("beside a target", "face")
		target := t.vector("target", mgl32.Vec3{})
		if target == position && !onPath(t) {
			t.fail("target", "must differ from the position")
		}
		still := geom.LookAt(position, target)
		if move := motion(t)(still, 0); move != nil {
			if kind := motionType(t); kind == "spin" || kind == "swing" {
				return still, move
			}
			return still, func(time float64) geom.Affine { return geom.LookAt(move(time).Position(), target) }
		}
		return still, nil
	}
	still := geom.Translate(position.Elem()).Mul(geom.LookAt(mgl32.Vec3{}, t.direction("direction", otherwise)))
	return still, motion(t)(still, 0)
}

func camera(t table) scene.Camera {
	t.allow("name position target direction fov height near far motion attach")
	if t.has("height") {
		t.forbid("to an orthographic camera", "fov")
	}
	c := scene.Camera{
		Name:   t.string("name"),
		FOV:    t.radians("fov", 50, interval{0.001, 179.999, true}),
		Height: t.float("height", 0, positive()),
		Near:   t.float("near", 0.1, positive()),
		Far:    t.float("far", 0, positive()),
	}
	if t.has("far") && c.Far <= c.Near {
		t.fail("far", "must be greater than near, which is %g", c.Near)
	}
	c.Transform, c.Motion = aim(t, mgl32.Vec3{0, 0, -1})
	return c
}

func light(t table) scene.Light {
	t.allow("name type position target direction color intensity range inner_angle outer_angle size shadow " +
		"motion attach texture hidden")
	t.require("type")
	if strings.EqualFold(t.string("type"), "directional") {
		t.fail("type", `cannot be "directional"; here that is "sun"`)
	}
	kinds := map[string]scene.LightKind{"sun": scene.Sun, "spot": scene.Spot, "point": scene.Point, "rect": scene.Rect}
	l := scene.Light{
		Name:     t.string("name"),
		Kind:     kinds[t.choice("type", "sun", "spot", "point", "rect")],
		Color:    t.color("color", radiance, mgl32.Vec3{1, 1, 1}),
		NoShadow: !t.flag("shadow", true),
	}
	if l.Kind == scene.Sun {
		t.forbid("to a sun", "range", "inner_angle", "outer_angle")
		if !t.has("target") {
			t.forbid("to a sun that has no target; give its direction", "position")
		}
		l.Intensity = t.float("intensity", 3, notNegative())
		l.Size = t.radians("size", 0, between(0, 90))
	} else {
		if !onPath(t) && !t.has("attach") {
			t.require("position")
		}
		l.Range = t.float("range", 0, positive())
		area := float32(1)
		if l.Kind == scene.Rect {
			t.forbid("to a rectangle", "inner_angle", "outer_angle")
			l.Width, l.Height = t.sides("size")
			area = l.Width * l.Height
		} else {
			l.Size = t.float("size", 0, notNegative())
		}
		// The default matches the default sun at a quarter of the range, or at 4 m.
		l.Intensity = t.float("intensity", 3*cmp.Or(l.Range*l.Range/16, 16)/area, notNegative())
	}
	if l.Kind != scene.Spot {
		t.forbid("to any light but a spot", "texture")
	}
	if l.Kind == scene.Point {
		t.forbid("to a point light", "target", "direction", "inner_angle", "outer_angle")
	}
	if l.Kind == scene.Spot {
		outer := t.float("outer_angle", 45, between(0.01, 90))
		l.OuterCone = mgl32.DegToRad(outer)
		l.InnerCone = t.radians("inner_angle", 0.75*outer, between(0, float64(outer)))
	}
	if l.Color == (mgl32.Vec3{}) {
		l.Intensity = 0
	}
	l.Transform, l.Motion = aim(t, mgl32.Vec3{0, -1, 0})
	return l
}
