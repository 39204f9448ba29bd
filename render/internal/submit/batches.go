//go:build cgo

package submit

import (
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/store"
	"github.com/shadowpass/shadowpass/scene"
)

// A setup is the OpenGL state that draws must share to go in one call. In a shadow map
// that is the same for every opaque mesh.
type setup struct {
	files    program.Files
	features program.Feature
	geometry *store.Geometry
	material *store.Material // nil if the shader needs none
	shape    *store.Shape    // nil unless the shader needs its extras
	mode     uint32          // of the primitives
	oneSided bool
	mirrored bool
	tiled    bool
	clipped  bool
	decal    bool // it is drawn a little nearer, so that it shows on a surface that it lies in
}

// A bucket gathers the draws of one setup.
type bucket struct {
	setup
	program *program.Program // nil until it is first bound
	users   int              // batches
	next    int              // while queueing, one more than a count, and then a place in the commands
}

// A Pass is a way of drawing meshes.
type Pass uint8

// The passes.
const (
	Shadow Pass = iota
	Main
	Depth       // the picture's depths alone; it leaves out cut-outs and characters
	DepthNormal // the depth-normal prepass
	Dense       // the depths of what hides the blended surfaces behind it
	Glass       // the depths of glass that bends or blurs what is behind it
	Peel        // the depths of one layer of blended surfaces
	Tint        // what those let through of a light
	Reflections // smooth surfaces, for screen-space reflections
	GBuffer     // depths, normals and ids, for users' passes
	Tiled       // Shadow, for many maps at once
	solidShadow // Shadow, for a draw that is solid
	passes
)

// A batch is how to draw one of a draw list's batches.
type batch struct {
	command command
	buckets [passes]*bucket // nil for a pass that leaves it out
}

func (s *Submitter) batch(number uint32) *batch {
	b := &s.batches[number]
	if b.buckets[0] == nil {
		s.describe(b, world.BatchKey(number))
	}
	return b
}

// bucket returns nil if the pass leaves the draw out.
func (b *batch) bucket(p Pass, d *drawlist.Draw) *bucket {
	if d.Solid {
		p = solidShadow
	}
	return b.buckets[p]
}

func (s *Submitter) describe(b *batch, key world.Key) {
	m := &s.store.Meshes()[key.Mesh()]
	source := m.Source.Material
	depth := setup{files: program.Depth(), geometry: m.Geometry, mode: m.Mode()}
	thin := len(m.Source.Indices) == 0
	if key&world.Skinned != 0 {
		depth.features = program.Skinned
	} else if key&world.Posed != 0 {
		depth.features = program.Posed
	}
	if key&world.Posed != 0 && m.HasExtras() {
		depth.features, depth.shape = depth.features|program.Extras, m.Shape
	}

	custom := m.Material.Shader != nil
	if custom { // every pass runs its shader, which may read any of its maps
		depth.material = m.Material
		depth.features |= m.Material.Features
	}
	bare := depth
	bare.oneSided, bare.mirrored = !source.DoubleSided, key&world.Mirrored != 0
	solid := bare
	solid.oneSided = true
	bare.clipped = s.style.Clipped
	bare.decal = source.Alpha != scene.Opaque || source.Transmits()
	main := bare
	main.files, main.material = program.Main(), m.Material
	main.features |= m.Material.Features
	// Small triangles cost much to shade twice, and show little of a reflection unless they are mostly smooth.
	const manyIndices = 3 * 1024
	if len(m.Source.Indices) > manyIndices && m.Material.SmoothShare < 0.5 {
		main.features &^= program.Smooth
	}
	if thin {
		main.features |= program.NoArea
	}
	// A view of numbers shows only the surfaces that block light.
	colored, seeThrough := s.style.View == program.ColorView, m.Material.Features&program.SeeThrough != 0
	masked := source.Alpha == scene.Mask || source.Alpha == scene.Opaque && m.Material.Cuts
	if masked || source.Alpha == scene.Blend && !colored {
		main.features |= program.Cutout
	}
	if !colored {
		main.features &^= program.SeeThrough | program.Refracts
	}
	if masked || source.Alpha == scene.Blend {
		depth.material = m.Material
		depth.features |= program.Cutout | m.Material.Features&program.Textured
	}
	tiled := depth
	tiled.tiled = true
	dense := bare
	dense.files, dense.features, dense.material = program.Files{Vertex: "depth", Fragment: "dense"}, depth.features,
		depth.material
	peel, tint := bare, main
	peel.files, tint.files = program.Files{Vertex: "depth", Fragment: "peel"}, program.Files{Vertex: "tint",
		Fragment: "tint"}
	tint.oneSided, tint.decal, tint.clipped = false, false, false
	prepass := dense
	prepass.files = program.Files{Vertex: "depthnormal", Fragment: "depthnormal"}
	reflections := main
	reflections.files = program.Reflections()
	gbuffer := main
	gbuffer.files, gbuffer.features = program.GBuffer(), main.features|depth.features&program.Cutout
	if s.style.OwnMap {
		depth.files, solid.files = program.Caster(), program.Caster()
	}
	leftOut := [passes]bool{
		Main:        !colored && source.NeverCasts(),
		Depth:       seeThrough || source.Alpha != scene.Opaque || key&world.Posed != 0 || thin || custom,
		GBuffer:     source.NeverCasts(),
		Reflections: main.features&program.Smooth == 0 || seeThrough || thin,
		DepthNormal: source.NeverCasts() || thin,
		Dense: !seeThrough || source.Alpha == scene.Blend && source.BaseColor[3] < program.DenseAlpha ||
			source.Transmits(),
		Glass: !pbr.Refracts(source), Peel: !seeThrough, Tint: !seeThrough || thin,
	}
	b.command.firstIndex, b.command.indices = m.Indices()
	for i, wanted := range [passes]setup{
		Shadow: depth, Main: main, Depth: bare, DepthNormal: prepass, Dense: dense, solidShadow: solid,
		Reflections: reflections, Tiled: tiled, Glass: dense, Peel: peel, Tint: tint, GBuffer: gbuffer,
	} {
		if leftOut[i] {
			continue
		}
		if s.buckets[wanted] == nil {
			s.buckets[wanted] = &bucket{setup: wanted}
		}
		b.buckets[i] = s.buckets[wanted]
		b.buckets[i].users++
	}
}

// forget drops what is known of the batches of a mesh number.
func (s *Submitter) forget(number int) {
	own := s.batches[number*world.BatchesPerMesh:][:world.BatchesPerMesh]
	for i := range own {
		for _, b := range own[i].buckets {
			if b == nil {
				continue
			}
			if b.users--; b.users == 0 {
				delete(s.buckets, b.setup)
			}
		}
	}
	clear(own)
}
