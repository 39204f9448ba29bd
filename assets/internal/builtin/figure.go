package builtin

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// The proportions of a figure, in metres. It stands at the origin and faces +Z.
const (
	ankleHeight, shinLength, thighLength = 0.08, 0.42, 0.44
	hipHeight                            = ankleHeight + shinLength + thighLength
)

// A body is the skeleton of a figure. At rest no joint is turned.
type body struct {
	nodes  []scene.Node
	places []vec3 // of each joint, at rest

	hips, spine, chest, head int
	limbs                    [2]limbs
	extras                   []int // of the fingers and the scarf
}

type limbs struct{ arm, forearm, hand, thigh, shin, foot int }

func (b *body) joint(name string, parent int, offset vec3) int {
	place := offset
	if parent != anim.NoParent {
		place = place.Add(b.places[parent])
	}
	b.nodes = append(b.nodes, scene.Node{Joint: anim.Joint{Name: name, Parent: parent, Rest: anim.At(offset.Elem())}})
	b.places = append(b.places, place)
	return len(b.nodes) - 1
}

// newBody has 16 joints, or with fingers and a scarf 64.
func newBody(detailed bool) *body {
	b := &body{}
	b.hips = b.joint("hips", anim.NoParent, vec3{0, hipHeight, 0})
	b.spine = b.joint("spine", b.hips, vec3{0, 0.14, 0})
	b.chest = b.joint("chest", b.spine, vec3{0, 0.2, 0})
	b.head = b.joint("head", b.chest, vec3{0, 0.24, 0})
	for i, side := range []string{"left ", "right "} {
		l, out := &b.limbs[i], float32(1-2*i)
		l.arm = b.joint(side+"arm", b.chest, vec3{0.205 * out, 0.14, 0})
		l.forearm = b.joint(side+"forearm", l.arm, vec3{0, -0.29, 0})
		l.hand = b.joint(side+"hand", l.forearm, vec3{0, -0.25, 0})
		l.thigh = b.joint(side+"thigh", b.hips, vec3{0.09 * out, 0, 0})
		l.shin = b.joint(side+"shin", l.thigh, vec3{0, -thighLength, 0})
		l.foot = b.joint(side+"foot", l.shin, vec3{0, -shinLength, 0})
		for finger := 0; detailed && finger < 5; finger++ {
			b.chain(fmt.Sprint(side, "finger ", finger), l.hand, vec3{0, -0.05, 0.016 * float32(finger-2)},
				vec3{0, -0.025, 0}, 3)
		}
	}
	if detailed {
		b.chain("scarf", b.chest, vec3{0, 0.2, -0.13}, vec3{0, -0.04, -0.012}, 18)
	}
	return b
}

func (b *body) chain(name string, parent int, start, link vec3, count int) {
	for i := range count {
		parent = b.joint(fmt.Sprint(name, ".", i), parent, start)
		b.extras, start = append(b.extras, parent), link
	}
}

// An outfit is the colours of a figure.
type outfit struct{ coat, legs, skin, hair uint32 }

func outfits() []outfit {
	return []outfit{
		{0xb5372e, 0x2f2b38, 0xe0ac86, 0x2a1c14}, {0x1f7a80, 0xd8ccb0, 0x9a6544, 0x161214},
		{0xe0a030, 0x3a4260, 0xf0c4a0, 0x6b3b1a}, {0xeee6d6, 0x5a4636, 0x70482f, 0x141010},
		{0x2f4f8f, 0x34302e, 0xe6b894, 0xc9a35a}, {0x5f7f45, 0x2f2b38, 0xc68d62, 0x30221a},
		{0x7a3560, 0xb8ae9c, 0xf0c4a0, 0x8a8a88}, {0xd8693a, 0x27384a, 0x855636, 0x161214},
	}
}

// dress returns the skinned mesh of a figure.
func (b *body) dress(o outfit) *scene.Mesh {
	s := newSculpture("figure")
	var bound []scene.Influence
	// bind ties the vertices added since the last call to a chain of joints, from the top down.
	// Near the height of a joint that hangs from the one before, they share both.
	bind := func(chain ...int) {
		for _, p := range s.Positions[len(bound):] {
			in := scene.Influence{Joints: [4]uint16{uint16(chain[0])}, Weights: [4]float32{1}}
			for i, lower := range chain[1:] {
				pivot := max(chain[i], lower) // the child of the two
				if share := min((b.places[pivot][1]-p[1])/0.1+0.5, 1); share > 0 {
					in = scene.Influence{
						Joints: [4]uint16{uint16(chain[i]), uint16(lower)}, Weights: [4]float32{1 - share, share},
					}
				}
			}
			bound = append(bound, in)
		}
	}
	s.add(scene.Lathe([]vec2{{0.21, 0.84}, {0.15, 1.08}, {0.19, 1.34}, {0.175, 1.44}, {0.04, 1.52}}, 7, nil),
		geom.Scale(1, 1, 0.68), o.coat)
	bind(b.chest, b.spine, b.hips)
	s.lathe(vec3{0, 0, 0.01}, 6, o.skin, vec2{0.035, 1.49}, vec2{0.085, 1.58}, vec2{0.098, 1.67})
	s.lathe(vec3{}, 6, o.hair, vec2{0.108, 1.65}, vec2{0.085, 1.735}, vec2{0, 1.77})
	bind(b.head)
	for _, l := range b.limbs {
		arm, leg := vec3{b.places[l.arm][0], 0, 0}, vec3{b.places[l.thigh][0], 0, 0}
		s.lathe(arm, 4, o.coat, vec2{0.036, 0.88}, vec2{0.048, 1.13}, vec2{0.058, 1.4}, vec2{0, 1.46})
		bind(l.arm, l.forearm)
		s.lathe(arm, 3, o.skin, vec2{0.012, 0.77}, vec2{0.042, 0.89})
		bind(l.hand)
		s.lathe(leg, 5, o.legs, vec2{0.045, 0.07}, vec2{0.062, 0.5}, vec2{0.076, 0.93})
		bind(l.thigh, l.shin)
		s.add(scene.Lathe([]vec2{{0, -0.07}, {0.062, -0.05}, {0.025, 0.18}}, 4, nil),
			geom.Translate(leg[0], 0.045, 0).Mul(geom.Scale(1, 0.75, 1)).Mul(aboutX(1.65)), 0x221c1a)
		bind(l.foot)
	}
	if len(b.extras) > 0 {
		b.dressExtras(s, o, bind)
	}
	s.Influences = [][]scene.Influence{bound}
	s.Material.Roughness, s.Material.DoubleSided = 0.8, len(b.extras) > 0
	return weld(s.Mesh)
}

// weld merges the vertices of a figure that differ only in their texture coordinates, which it lacks.
func weld(m *scene.Mesh) *scene.Mesh {
	type vertex struct {
		position, normal vec3
		color            mgl32.Vec4
		influence        scene.Influence
	}
	welded := &scene.Mesh{Name: m.Name, Material: m.Material, Influences: make([][]scene.Influence, 1)}
	numbers := map[vertex]uint32{}
	for _, i := range m.Indices {
		v := vertex{m.Positions[i], m.Normals[i], m.Colors[i], m.Influences[0][i]}
		if _, ok := numbers[v]; !ok {
			numbers[v] = uint32(len(numbers))
			welded.Positions = append(welded.Positions, v.position)
			welded.Normals = append(welded.Normals, v.normal)
			welded.Colors = append(welded.Colors, v.color)
			welded.Influences[0] = append(welded.Influences[0], v.influence)
		}
		welded.Indices = append(welded.Indices, numbers[v])
	}
	return welded
}

// dressExtras gives each joint of a finger or of the scarf one triangle.
func (b *body) dressExtras(s sculpture, o outfit, bind func(...int)) {
	for _, joint := range b.extras {
		across, length, color := vec3{0, 0, 0.008}, float32(0.03), o.skin
		if b.places[joint][0] == 0 {
			across, length, color = vec3{0.05, 0, 0}, 0.09, o.legs
		}
		n := across.Cross(vec3{0, 1, 0})
		triangle := &scene.Mesh{
			Positions: []vec3{across, across.Mul(-1), {0, -length, 0}},
			Normals:   []vec3{n, n, n},
			Indices:   []uint32{0, 1, 2},
		}
		s.add(triangle, geom.Translate(b.places[joint].Elem()), color)
		bind(joint)
	}
}

// figureModels returns a model in each outfit, with the clips idle, walk and run, and then any others.
func (b *builder) figureModels(body *body, others ...anim.ClipSpec) (models []*scene.Model) {
	skin := &scene.Skin{}
	for joint, place := range body.places {
		skin.Joints = append(skin.Joints, joint)
		skin.InverseBind = append(skin.InverseBind, geom.Translate(place.Mul(-1).Elem()))
	}
	var clips []anim.ClipSpec
	for _, g := range gaits() {
		clips = append(clips, g.clip(body))
	}
	clips = append(clips, others...)
	for _, o := range outfits() {
		nodes := append([]scene.Node(nil), body.nodes...)
		nodes[body.hips].Meshes = []*scene.Mesh{body.dress(o)}
		nodes[body.hips].Skin = skin
		models = append(models, b.model(scene.ModelSpec{Nodes: nodes, Clips: clips}))
	}
	return models
}
