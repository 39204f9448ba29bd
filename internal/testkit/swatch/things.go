package swatch

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// square expects a colour just inside each side of a square, and black just outside.
func (s *Studio) square(x, y, side float32, color vec3) {
	for _, d := range [][2]float32{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		s.expect(x+d[0]*(side/2-0.1), y+d[1]*(side/2-0.1), color)
		s.expect(x+d[0]*(side/2+0.1), y+d[1]*(side/2+0.1), black())
	}
}

func cameras() []Swatch {
	return []Swatch{
		{"Camera.Height Camera.Transform", func(s *Studio) {
			s.Camera.Height *= 2
			s.Camera.Transform = geom.Translate(2, -4, 10).Mul(geom.Scale(5, 5, 5))
			s.Place(Card(4, Paint(red())), 0, 0, 0)
			s.square(-1, 2, 2, red())
		}},
		{"Camera.FOV", func(s *Studio) {
			// At 10 m it sees what the usual camera does.
			s.Camera.Height, s.Camera.FOV = 0, 2*float32(math.Atan(Size/10.0/2/10))
			s.Place(Card(2, Paint(red())), -2, 0, 0)
			s.Place(Card(1, Paint(blue())), 1, 1, 5)
			s.square(-2, 0, 2, red())
			s.square(2, 2, 2, blue())
		}},
		{"Camera.Near Camera.Far", func(s *Studio) {
			s.Camera.Near, s.Camera.Far = 3, 7
			for i, depth := range []float32{2.9, 3.1, 6.9, 7.1} {
				s.Place(Card(0.5, Paint(red())), float32(i), 0, 10-depth)
				s.expect(float32(i), 0, []vec3{black(), red(), red(), black()}[i])
			}
		}},
		{"Camera.Near Camera.Far", func(s *Studio) {
			s.Camera.Height, s.Camera.Near, s.Camera.Far = 0, 3, 7
			s.Place(Card(9, Paint(blue())), 0, 0, 10-2.9)
			s.Place(Card(0.5, Paint(red())), 0, 0, 10-6.9)
			s.Place(Card(9, Paint(green())), 0, 0, 10-7.1)
			s.expect(0, 0, red())
			s.expect(2, 0, black())
		}},
		{"Camera.Motion", func(s *Studio) {
			s.time = 2
			s.Camera.Motion = func(t float64) geom.Affine { return geom.Translate(float32(t), 0, 10) }
			s.Place(Card(2, Paint(red())), 0, 0, 0)
			s.square(-2, 0, 2, red())
		}},
	}
}

// Model builds a model.
func (s *Studio) Model(spec scene.ModelSpec) *scene.Model {
	m, err := scene.NewModel(spec)
	if err != nil {
		s.tb.Fatal(err)
	}
	return m
}

func root(n scene.Node) scene.Node {
	n.Parent, n.Rest = anim.NoParent, anim.At(0, 0, 0)
	return n
}

func (s *Studio) prop(mesh *scene.Mesh) *scene.Model {
	return s.Model(scene.ModelSpec{Nodes: []scene.Node{root(scene.Node{Meshes: []*scene.Mesh{mesh}})}})
}

// Puppet returns a model whose only clip moves node 1 up by a metre a second, and raises its
// weight from 0 to 1, for four seconds. That node carries the mesh, and is joint 1 of its skin.
func (s *Studio) Puppet(mesh *scene.Mesh) *scene.Model {
	carrier := scene.Node{
		Joint:  anim.Joint{Rest: anim.At(0, 0, 0), Weights: []float32{0}},
		Meshes: []*scene.Mesh{mesh},
		Skin:   &scene.Skin{Joints: []int{0, 1}, InverseBind: []geom.Affine{geom.Identity(), geom.Identity()}},
	}
	return s.Model(scene.ModelSpec{
		Nodes: []scene.Node{root(scene.Node{}), carrier},
		Clips: []anim.ClipSpec{{Tracks: []anim.Track{
			{Joint: 1, Channel: anim.Translation, Times: []float32{0, 4}, Values: []float32{0, 0, 0, 0, 4, 0}},
			{Joint: 1, Channel: anim.Weights, Times: []float32{0, 4}, Values: []float32{0, 1}},
		}}},
	})
}

// Bind gives every vertex of a mesh the same weights on joints 0 and 1, in a further set.
func Bind(mesh *scene.Mesh, still, moving float32) *scene.Mesh {
	influence := scene.Influence{Joints: [4]uint16{0, 1}, Weights: [4]float32{still, moving}}
	mesh.Influences = append(mesh.Influences, slices.Repeat([]scene.Influence{influence}, len(mesh.Positions)))
	return mesh
}

// flags tries the shadow flags on a caster and on a receiver, which add puts in the scene.
func (s *Studio) flags(add func(mesh *scene.Mesh, at geom.Affine, noCast, noReceive bool)) {
	s.Sun(45)
	for i, c := range [][2]bool{{false, false}, {true, false}, {false, true}} {
		y := float32(2*i - 2)
		add(Card(1, Chalk()), geom.Translate(1, y, 2), c[0], false)
		add(Card(1.5, Chalk()), geom.Translate(-1, y, 0), false, c[1])
		s.expect(1, y, slanted())
		s.expect(-1, y, slanted().Mul(float32(min(i, 1))))
	}
}

func things() []Swatch { return append(instances(), actors()...) }

func instances() []Swatch {
	return []Swatch{
		{"Instance.Mesh Instance.Transform Mesh.Positions Mesh.Indices Mesh.Material", func(s *Studio) {
			card := Card(1, Paint(red()))
			s.Put(s.Add(scene.Instance{Mesh: card, Transform: geom.Translate(-2, 1, 0).Mul(geom.Scale(2, 2, 2))}))
			s.Put(s.Add(scene.Instance{Mesh: card, Transform: geom.Translate(2, 0, 0).Mul(geom.Scale(-1, 1, 1))}))
			s.square(-2, 1, 2, red())
			s.square(2, 0, 1, red()) // a mirror image still faces the camera
		}},
		{"Instance.Mesh", func(s *Studio) {
			// Of two surfaces in one place, the later shows, however many lie between them in the scene.
			for i := range 16 {
				s.Place(Card(0.5, Paint(red())), float32(i%4), float32(i/4), 0)
			}
			for i := range 16 {
				s.Place(Card(0.5, Paint(green())), float32(i%4), float32(i/4), 0)
				s.expect(float32(i%4), float32(i/4), green())
			}
		}},
		{"Instance.Mesh", func(s *Studio) {
			// A few of very many meshes are in view.
			for i := range 900 {
				color, x, y := vec3{float32(i%7) / 7, float32(i%11) / 11, 0}, float32(i%8-4), float32(i/8%8-4)
				if i >= 64 {
					x += 100
				} else {
					s.expect(x, y, color)
				}
				s.Place(Card(0.5, Paint(color)), x, y, 0)
			}
		}},
		{"Instance.NoCast Instance.NoReceive", func(s *Studio) {
			s.flags(func(mesh *scene.Mesh, at geom.Affine, noCast, noReceive bool) {
				s.Put(s.Add(scene.Instance{Mesh: mesh, Transform: at, NoCast: noCast, NoReceive: noReceive}))
			})
		}},
	}
}

func actors() []Swatch {
	return []Swatch{
		{"Actor.Model Actor.Transform Actor.Motion", func(s *Studio) {
			s.time = 2
			model := s.prop(Card(1, Paint(red())))
			s.Put(s.AddActor(scene.Actor{Model: model, Transform: geom.Translate(-2, 1, 0)}))
			s.Put(s.AddActor(scene.Actor{
				Model: model, Motion: func(t float64) geom.Affine { return geom.Translate(float32(t), 0, 0) },
			}))
			s.square(-2, 1, 1, red())
			s.square(2, 0, 1, red())
		}},
		{"Actor.NoCast Actor.NoReceive", func(s *Studio) {
			s.flags(func(mesh *scene.Mesh, at geom.Affine, noCast, noReceive bool) {
				s.Put(s.AddActor(scene.Actor{
					Model: s.Puppet(Bind(mesh, 0, 1)), Transform: at, NoCast: noCast, NoReceive: noReceive,
				}))
			})
		}},
		{"Actor.Animation", mirroredByAClip},
		{"Instance.Tint", func(s *Studio) {
			white := Card(1, Paint(grey(1)))
			s.Put(s.Add(scene.Instance{Mesh: white, Tint: green()}))
			s.Place(white, 2, 0, 0)
			s.expect(0, 0, green())
			s.expect(2, 0, grey(1))
		}},
		{"Actor.Travels", func(s *Studio) {
			s.time = 3
			m := s.Model(scene.ModelSpec{
				RootMotion: true, Nodes: []scene.Node{root(scene.Node{Meshes: []*scene.Mesh{Card(0.5, Paint(red()))}})},
				Clips: []anim.ClipSpec{{Tracks: []anim.Track{{Times: []float32{0, 2},
					Values: []float32{0, 0, 0, 2, 2, 0}}}}},
			})
			s.Put(s.AddActor(scene.Actor{Model: m, Animation: scene.Loop(0), Travels: true}))
			s.expect(3, 3, red())
			s.expect(1, 1, black())
		}},
		{"Mesh.Targets", func(s *Studio) {
			// The second target pulls the two right corners out.
			card := Card(2, Paint(red()))
			card.Targets = []scene.MorphTarget{
				{Vertices: []uint32{0}, Positions: []vec3{{-9, 0, 0}}},
				{Vertices: []uint32{1, 2}, Positions: []vec3{{4, 0, 0}, {4, 0, 0}}},
			}
			s.actor(scene.ModelSpec{Nodes: []scene.Node{{
				Joint: anim.Joint{Parent: anim.NoParent, Weights: []float32{0, 0.5}}, Meshes: []*scene.Mesh{card},
			}}})
			s.expect(2.8, 0, red())
			s.expect(3.2, 0, black())
			s.expect(-1.2, -0.8, black())
		}},
		{"Mesh.Targets", func(s *Studio) {
			// Half of each morph turns one card from red to purple, and slides the other's texture by a texel.
			tinted, slid := Card(2, Paint(grey(1))), Card(2, Paint(grey(1)))
			tinted.Colors = slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 4)
			tinted.Targets = []scene.MorphTarget{{Colors: slices.Repeat([]mgl32.Vec4{{-1, 0, 1, 0}}, 4)}}
			slid.Material.BaseColorMap = texels(2, 255, 0, 0, 255, 0, 255, 0, 255)
			slid.Material.BaseColorMap.Nearest = true
			slid.Targets = []scene.MorphTarget{{UV: [2][]mgl32.Vec2{slices.Repeat([]mgl32.Vec2{{1, 0}}, 4)}}}
			node := func(x float32, m *scene.Mesh) scene.Node {
				joint := anim.Joint{Parent: anim.NoParent, Rest: anim.At(x, 0, 0), Weights: []float32{0.5}}
				return scene.Node{Joint: joint, Meshes: []*scene.Mesh{m}}
			}
			s.actor(scene.ModelSpec{Nodes: []scene.Node{node(-2, tinted), node(2, slid)}})
			s.expect(-2, 0, vec3{0.5, 0, 0.5})
			s.expect(1.5, 0, green())
			s.expect(2.5, 0, red())
		}},
		{"Actor.Animation Mesh.Influences Mesh.Targets", func(s *Studio) {
			s.time = 2
			card := func() *scene.Mesh { return Card(1, Paint(red())) }
			morphed := card()
			morphed.Targets = []scene.MorphTarget{{Positions: slices.Repeat([]vec3{{0, -8, 0}}, 4)}}
			for i, c := range []struct {
				mesh *scene.Mesh
				y    float32
			}{{card(), 2}, {Bind(card(), 0.5, 0.5), 1}, {Bind(Bind(card(), 0.25, 0), 0, 0.75), 1.5}, {morphed, -2}} {
				x := float32(2*i - 3)
				s.Put(s.AddActor(scene.Actor{
					Model: s.Puppet(c.mesh), Transform: geom.Translate(x, 0, 0), Animation: scene.Loop(0),
				}))
				s.square(x, c.y, 1, red())
			}
		}},
		{"Actor.Animation", func(s *Studio) {
			// The shadow is posed too.
			s.time = 2
			s.Sun(45)
			s.chalk()
			s.Put(s.AddActor(scene.Actor{
				Model: s.Puppet(Bind(Card(1, Chalk()), 0, 1)), Transform: geom.Translate(1, 0, 2),
				Animation: scene.Loop(0),
			}))
			s.expect(-1, 2, black())
			s.expect(-1, 0, slanted())
		}},
		{"Actor.NoLights Actor.NoCameras", func(s *Studio) {
			// The first camera that is let in is the one that is drawn through.
			s.Place(Card(2, Chalk()), 0, 0, 0)
			for i, color := range []vec3{red(), green()} {
				model := s.Model(scene.ModelSpec{Nodes: []scene.Node{root(scene.Node{
					Light: &scene.Light{Color: color, Intensity: math.Pi}, Camera: &s.Camera,
				})}})
				s.Put(s.AddActor(scene.Actor{
					Model: model, Transform: geom.Translate(float32(i+1), 0, 0), NoLights: i == 1, NoCameras: i == 0,
				}))
			}
			s.square(-2, 0, 2, red().Mul(chalky(1)[0]))
		}},
	}
}

// actor adds a model that plays its default clip.
func (s *Studio) actor(spec scene.ModelSpec) {
	m, err := scene.NewModel(spec)
	if err != nil {
		s.tb.Fatal(err)
	}
	s.Put(s.AddActor(scene.Actor{Model: m, Animation: scene.Loop(m.DefaultClip())}))
}

// mirroredByAClip has a skinned card and a prop, which show only their fronts.
func mirroredByAClip(s *Studio) {
	card := Card(1, Paint(red()))
	card.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: [4]float32{1}}}, 4)}
	skin := &scene.Skin{Joints: []int{0}, InverseBind: []geom.Affine{geom.Translate(2, 0, 0)}}
	s.actor(scene.ModelSpec{
		Nodes: []scene.Node{
			{Joint: anim.Joint{Parent: anim.NoParent}, Meshes: []*scene.Mesh{card}, Skin: skin},
			{Joint: anim.Joint{Rest: anim.At(2, 2, 0)}, Meshes: []*scene.Mesh{Card(1, Paint(green()))}},
		},
		Clips: []anim.ClipSpec{{Tracks: []anim.Track{{
			Channel: anim.Scale, Times: []float32{0, 1, 2}, Values: []float32{1, 1, 1, -1, 1, 1, -1, 1, 1},
		}}}},
	})
	s.time = 1.5
	s.expect(-2, 0, red())
	s.expect(-2, 2, green())
}
