package scenefile

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	maxCopies = 4_000_000

	groupKeys    = "name position rotation count spacing cast receive motion tint attach shader hidden"
	materialKeys = "color metallic roughness emissive " +
		"specular ior sheen sheen_roughness clearcoat clearcoat_roughness transmission thickness"
)

// A Group is the copies of one model or shape.
type Group struct {
	Name           string
	Where          string         // file and line
	Path           string         // of a model
	Scene, Variant string         // of a model, by name or number
	Mesh           *scene.Mesh    // of a shape, with no material; Place stretches it to its size
	Material       scene.Material // of a shape
	Count          int

	NoCast, NoReceive, NoLights, NoCameras bool
	Hidden                                 bool
	CastGiven                              bool // the file says that it casts, even if it looks like a sky or a bulb
	NodeCasts                              []NodeCast
	Tint                                   mgl32.Vec3 // zero for none
	Hide                                   []string   // parts of a model
	On                                     *Attachment
	Shader                                 *Shader

	ClipFiles           []string
	JointMap            map[string]string
	RootMotion, Travels bool
	RootJoint           string

	Cues   []Cue // none for the model's default clip
	Period float64
	Speed  float64 // may be 0
	Start  float64 // the phase of the first copy

	position mgl32.Vec3
	pose     geom.Affine // rotation and scale
	spacing  float32
	move     mover
	written  *value
}

// A NodeCast says whether a node of a model casts, with all that it carries.
type NodeCast struct {
	Name, Where string
	Casts       bool
}

// A Cue is a scene.Cue whose clip is still a name or a number.
type Cue struct {
	scene.Cue
	Name  string
	Where string
}

// Phase returns how far through its clip, schedule or motion a copy is ahead of the first,
// from 0 to 1. The golden ratio spreads any number of copies evenly.
func Phase(index int) float64 { return math.Mod(float64(index)*(math.Phi-1), 1) }

// Place returns where a copy stands, and its motion or nil.
func (g *Group) Place(index int) (geom.Affine, scene.Motion) {
	if g.On != nil {
		still := geom.Translate(g.position.Elem()).Mul(g.pose)
		return still, g.move(still, Phase(index))
	}
	columns := int(math.Ceil(math.Sqrt(float64(g.Count))))
	rows := (g.Count + columns - 1) / columns
	cell := mgl32.Vec3{float32(index%columns) - float32(columns-1)/2, 0, float32(index/columns) - float32(rows-1)/2}
	still := geom.Translate(g.position.Add(cell.Mul(g.spacing)).Elem()).Mul(g.pose)
	return still, g.move(still, Phase(index))
}

// Compare reports whether another version of a group stands elsewhere, and whether it differs in more than that, its
// name, what is hidden and what casts.
func (g *Group) Compare(other *Group) (moved, remade bool) {
	placement := strings.Fields("position rotation scale size spacing")
	free := strings.Fields("name hidden hide cast cast_nodes")
	for _, key := range slices.Concat(g.written.keys, other.written.keys) {
		if !slices.Contains(free, key) && !g.written.fields[key].equals(other.written.fields[key]) {
			moved, remade = true, remade || !slices.Contains(placement, key)
		}
	}
	return moved, remade
}

func (r *reader) group(t table, scale mgl32.Vec3) Group {
	turn := t.vector("rotation", mgl32.Vec3{}).Mul(math.Pi / 180)
	g := Group{
		On:        r.attachment(t),
		Shader:    r.shader(t),
		Name:      t.string("name"),
		Where:     r.where(t.offset),
		Count:     t.whole("count", 1, between(0, maxCopies)),
		NoCast:    !t.flag("cast", true),
		CastGiven: t.flag("cast", false),
		Hidden:    t.flag("hidden", false), written: t.value,
		NoReceive: !t.flag("receive", true),
		position:  t.vector("position", mgl32.Vec3{}),
		spacing:   t.float("spacing", 2, notNegative()),
		move:      motion(t),
		pose:      geom.Compose(mgl32.Vec3{}, mgl32.AnglesToQuat(turn[1], turn[0], turn[2], mgl32.YXZ), scale),
	}
	g.Tint = t.color("tint", multiplier, mgl32.Vec3{})
	if t.has("tint") && g.Tint == (mgl32.Vec3{}) {
		g.Tint[0] = 1e-20 // since zero means none
	}
	if g.On != nil {
		t.forbid("to what is attached; it has a copy for each of the model's", "count", "spacing")
		g.Count = g.On.Count
	}
	return g
}

func (r *reader) model(t table) Group {
	t.allow("file scene variant scale clip cue period speed phase lights cameras cast_nodes " +
		"hide clip_files joint_map root_motion root_joint " + groupKeys).require("file")
	scale := t.extent("scale", mgl32.Vec3{1, 1, 1}, anything())
	if scale == (mgl32.Vec3{}) {
		t.fail("scale", "must not be 0; to leave a model out, set count = 0")
	}
	g := r.group(t, scale)
	g.Path, g.Where = r.path(t, "file")
	g.Scene, g.Variant = t.nameOrNumber("scene"), t.nameOrNumber("variant")
	g.NoLights, g.NoCameras = !t.flag("lights", false), !t.flag("cameras", false)
	g.Hide = t.strings("hide")
	for _, path := range t.strings("clip_files") {
		g.ClipFiles = append(g.ClipFiles, r.resolve(path))
	}
	if joints := t.table("joint_map"); len(g.ClipFiles) == 0 {
		t.forbid("without clip_files", "joint_map")
	} else if len(joints.keys) > 0 {
		g.JointMap = map[string]string{}
		for _, name := range joints.keys {
			g.JointMap[name] = joints.string(name)
		}
	}
	g.RootMotion, g.Travels = t.has("root_motion"), t.choice("root_motion", "extracted", "applied") == "applied"
	g.RootJoint = t.string("root_joint")
	if !g.RootMotion {
		t.forbid("without root_motion", "root_joint")
	}
	nodes := t.table("cast_nodes")
	for _, name := range nodes.keys {
		g.NodeCasts = append(g.NodeCasts, NodeCast{name, r.where(nodes.fields[name].offset), nodes.flag(name, true)})
	}
	g.Speed = t.number("speed", 1, anything())
	g.Start = t.number("phase", 0, anything())
	g.Period = t.number("period", 0, positive())
	if !t.has("cue") {
		t.forbid("without cues", "period")
	}
	if t.has("clip") {
		t.forbid("beside a clip", "cue")
		g.Cues = []Cue{r.clip(t)}
	}
	for i, c := range t.tables("cue") {
		c.allow("clip at fade start speed once").require("clip")
		cue := r.clip(c)
		cue.Cue = scene.Cue{
			At:    c.number("at", 0, notNegative()),
			Fade:  c.number("fade", 0, notNegative()),
			Start: c.number("start", 0, anything()),
			Speed: c.number("speed", 1, anything()),
			Once:  c.flag("once", false),
		}
		switch {
		case cue.Speed == 0:
			c.fail("speed", "must not be 0")
		case i > 0 && cue.At <= g.Cues[len(g.Cues)-1].At:
			c.fail("at", "must be later than the cue before")
		case g.Period > 0 && cue.At >= g.Period:
			c.fail("at", "must be less than the period, which is %g", g.Period)
		}
		g.Cues = append(g.Cues, cue)
	}
	return g
}

func (r *reader) clip(t table) Cue {
	if v := t.fields["clip"]; v != nil {
		return Cue{Name: t.nameOrNumber("clip"), Where: r.where(v.offset)}
	}
	return Cue{}
}

func (r *reader) shape(t table) Group {
	const sides = 48
	t.allow("type size " + materialKeys + " " + groupKeys).require("type")
	g, m := r.group(t, t.extent("size", mgl32.Vec3{1, 1, 1}, positive())), r.material(t, 0.7)
	t.table("shader").forbid("to a shape", "parts")
	kind := t.choice("type", "box", "sphere", "cylinder", "cone", "plane")
	m.DoubleSided = kind == "plane"
	// Shapes of a kind share their vertices.
	if r.shapes[kind] == nil {
		switch kind {
		case "sphere":
			r.shapes[kind] = scene.Sphere(0.5, sides, nil)
		case "cylinder":
			r.shapes[kind] = scene.Lathe([]mgl32.Vec2{{0, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {0, 0.5}}, sides, nil)
		case "cone":
			r.shapes[kind] = scene.Lathe([]mgl32.Vec2{{0, -0.5}, {0.5, -0.5}, {0, 0.5}}, sides, nil)
		case "plane":
			r.shapes[kind] = scene.Plane(1, 1, nil)
		default:
			r.shapes[kind] = scene.Box(mgl32.Vec3{1, 1, 1}, nil)
		}
		r.shapes[kind].Name = kind
	}
	g.Mesh, g.Material = r.shapes[kind], *m
	return g
}

func (r *reader) material(t table, grey float32) *scene.Material {
	m := scene.Matte(t.color("color", reflectance, mgl32.Vec3{grey, grey, grey}).Elem())
	m.Metallic = t.float("metallic", 0, between(0, 1))
	m.Roughness = t.float("roughness", 0.8, between(0, 1))
	m.Emissive = t.color("emissive", radiance, mgl32.Vec3{})
	m.Specular, m.IOR = t.float("specular", m.Specular, between(0, 1)), t.float("ior", m.IOR, between(1, 10))
	m.Transmission, m.Thickness = t.float("transmission", 0, between(0, 1)), t.float("thickness", 0, notNegative())
	m.SheenColor = t.color("sheen", reflectance, mgl32.Vec3{})
	if t.has("sheen") {
		m.SheenRoughness = t.float("sheen_roughness", 0.5, between(0, 1))
	} else {
		t.forbid("without sheen", "sheen_roughness")
	}
	m.Clearcoat = t.float("clearcoat", 0, between(0, 1))
	m.ClearcoatRoughness = t.float("clearcoat_roughness", 0, between(0, 1))
	for _, keys := range [][2]string{{"transmission", "thickness"}, {"clearcoat", "clearcoat_roughness"}} {
		if !t.has(keys[0]) {
			t.forbid("without "+keys[0], keys[1])
		}
	}
	return m
}
