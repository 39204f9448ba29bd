//go:build cgo

package submit

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/world"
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
	mesh     *store.Mesh     // nil unless the shader needs its extras
	faces    uint32          // the winding of front faces
	twoSided bool
}

// A bucket gathers the draws of one setup.
type bucket struct {
	setup
	program *program.Program // nil until it is first bound
	next    int              // while queueing, a count and then a place in the commands
}

// A batch is how to draw one of a draw list's batches.
type batch struct {
	command command
	buckets [2]*bucket // for program.Depth and program.Main
}

func (s *Submitter) batch(number uint32) *batch {
	b := &s.batches[number]
	if b.buckets[0] == nil {
		s.describe(b, world.BatchKey(number))
	}
	return b
}

func (s *Submitter) describe(b *batch, key world.Key) {
	m := s.store.Meshes()[key.Mesh()]
	source := m.Source.Material
	depth := setup{files: program.Depth, geometry: m.Geometry}
	if key&world.Skinned != 0 {
		depth.features = program.Skinned
	} else if key&world.Posed != 0 {
		depth.features = program.Posed
	}
	if key&world.Posed != 0 && m.HasExtras() {
		depth.features, depth.mesh = depth.features|program.Extras, m
	}

	main := depth
	main.files = program.Main
	main.material = m.Material
	main.features |= m.Material.Features
	main.faces = gl.CCW
	if key&world.Mirrored != 0 {
		main.faces = gl.CW
	}
	main.twoSided = source.DoubleSided
	// A view of one light shows only the surfaces that block light.
	if source.Alpha == scene.Mask || source.Alpha == scene.Blend && s.style.View != "" {
		main.features |= program.Cutout
	}
	if source.Alpha != scene.Opaque {
		depth.material = m.Material
		depth.features |= program.Cutout | m.Material.Features&program.Textured
	}

	b.command.firstIndex, b.command.indices = m.Indices()
	for i, wanted := range [2]setup{depth, main} {
		if s.buckets[wanted] == nil {
			s.buckets[wanted] = &bucket{setup: wanted}
		}
		b.buckets[i] = s.buckets[wanted]
	}
}
