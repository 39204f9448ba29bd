// Package builtin generates the scenes that need no file.
package builtin

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// Names lists the scenes. The first is the default.
func Names() []string { return []string{"demo", "crowd", "level"} }

// An Actor is one that a scene has placed.
type Actor struct {
	scene.Actor
	Handle scene.Handle
	Phase  float64    // if not 0, its animation's offset as a share of whichever clip it plays
	Mix    *scene.Mix // if set, plays in place of its animation
}

// Build fills an empty scene with the one of a name from Names, and returns its figures. It passes
// each mesh to prepare first.
func Build(s *scene.Scene, name string, prepare func([]*scene.Mesh) error) ([]Actor, error) {
	b := newBuilder(s, prepare)
	map[string]func(){"demo": b.demo, "crowd": b.crowd, "level": b.level}[name]()
	return b.figures, b.err
}

// A builder adds to a scene, and keeps the first error.
type builder struct {
	scene    *scene.Scene
	random   *rand.Rand
	prepare  func([]*scene.Mesh) error
	prepared map[*scene.Mesh]bool
	figures  []Actor
	err      error
}

func newBuilder(s *scene.Scene, prepare func([]*scene.Mesh) error) *builder {
	return &builder{scene: s, random: rand.New(rand.NewPCG(7, 11)), prepare: prepare, prepared: map[*scene.Mesh]bool{}}
}

func (b *builder) check(h scene.Handle, err error) scene.Handle {
	if b.err == nil {
		b.err = err
	}
	return h
}

func (b *builder) use(m *scene.Mesh) {
	if !b.prepared[m] {
		b.prepared[m] = true
		b.check(scene.Handle{}, b.prepare([]*scene.Mesh{m}))
	}
}

func (b *builder) put(m *scene.Mesh, at geom.Affine) {
	b.use(m)
	b.check(b.scene.Add(scene.Instance{Mesh: m, Transform: at}))
}

// lay is put for what has nothing to cast a shadow on, such as the ground. A software driver would still fill the maps.
func (b *builder) lay(m *scene.Mesh, at geom.Affine) {
	b.use(m)
	b.check(b.scene.Add(scene.Instance{Mesh: m, Transform: at, NoCast: true}))
}

func (b *builder) model(spec scene.ModelSpec) *scene.Model {
	for i := range spec.Nodes {
		for _, m := range spec.Nodes[i].Meshes {
			b.use(m)
		}
	}
	m, err := scene.NewModel(spec)
	b.check(scene.Handle{}, err)
	return m
}

func (b *builder) addFigure(a scene.Actor) {
	b.figures = append(b.figures, Actor{Actor: a, Handle: b.check(b.scene.AddActor(a))})
}

func (b *builder) between(lo, hi float32) float32 { return lo + (hi-lo)*b.random.Float32() }

func root(meshes ...*scene.Mesh) scene.Node {
	return scene.Node{Joint: anim.Joint{Parent: anim.NoParent}, Meshes: meshes}
}

type (
	vec2 = mgl32.Vec2
	vec3 = mgl32.Vec3
)

func sin(x float64) float32 { return float32(math.Sin(x)) }
func cos(x float64) float32 { return float32(math.Cos(x)) }

func aboutX(angle float32) geom.Affine { return geom.Rotate(angle, vec3{1, 0, 0}) }
func aboutY(angle float32) geom.Affine { return geom.Rotate(angle, vec3{0, 1, 0}) }
func aboutZ(angle float32) geom.Affine { return geom.Rotate(angle, vec3{0, 0, 1}) }

// A sculpture is a mesh made of coloured pieces.
type sculpture struct{ *scene.Mesh }

func newSculpture(name string) sculpture {
	return sculpture{&scene.Mesh{Name: name, Material: scene.Matte(1, 1, 1)}}
}

// add copies in a piece, with a colour as 0xrrggbb.
func (s sculpture) add(piece *scene.Mesh, at geom.Affine, color uint32) {
	first := uint32(len(s.Positions))
	for i, p := range piece.Positions {
		s.Positions = append(s.Positions, at.Point(p))
		s.Normals = append(s.Normals, at.Normal(piece.Normals[i]).Normalize())
		s.Colors = append(s.Colors, pbr.HexColor(color).Vec4(1))
	}
	s.UV[0] = append(s.UV[0], piece.UV[0]...)
	for _, index := range piece.Indices {
		s.Indices = append(s.Indices, first+index)
	}
}

// block adds a box between two corners.
func (s sculpture) block(lo, hi vec3, color uint32) {
	s.add(scene.Box(hi.Sub(lo), nil), geom.Translate(lo.Add(hi).Mul(0.5).Elem()), color)
}

func (s sculpture) lathe(at vec3, sides int, color uint32, profile ...vec2) {
	s.add(scene.Lathe(profile, sides, nil), geom.Translate(at.Elem()), color)
}

// quad adds a flat face whose corners run anticlockwise.
func (s sculpture) quad(color uint32, corners ...vec3) {
	n := corners[2].Sub(corners[0]).Cross(corners[3].Sub(corners[1]))
	s.add(&scene.Mesh{
		Positions: corners,
		Normals:   []vec3{n, n, n, n},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		UV:        [2][]vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
	}, geom.Identity(), color)
}
