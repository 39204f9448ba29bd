package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// A Mesh is a list of triangles with one material. Positions, Indices and Material are
// required; each other attribute is absent or has a value for every vertex. It must not
// change once it is in a scene or a model, and any number of them may share it. [Mesh.Prepared] makes a large one
// faster to draw.
type Mesh struct {
	Name      string
	Material  *Material
	Indices   []uint32 // three for each triangle, anticlockwise from the front
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // absent for flat shading
	Tangents  []mgl32.Vec4 // absent to derive them from the texture coordinates
	UV        [2][]mgl32.Vec2
	Colors    []mgl32.Vec4 // linear; they multiply the base colour

	Influences [][]Influence // any number of sets; a vertex's weights sum to 1 over all of them
	Targets    []MorphTarget

	preparation *preparation
}

// An Influence binds a vertex to four entries of its node's skin.
type Influence struct {
	Joints  [4]uint16
	Weights [4]float32
}

// A MorphTarget holds offsets for the vertices of a mesh. Each slice may be absent.
type MorphTarget struct {
	Positions, Normals, Tangents []mgl32.Vec3
	// Vertices, if not empty, lists in rising order the only vertices that the target moves. The other
	// slices then have an offset for each of those.
	Vertices []uint32
}

// vertex returns the one that an offset is for.
func (t *MorphTarget) vertex(offset int) int {
	if len(t.Vertices) > 0 {
		return int(t.Vertices[offset])
	}
	return offset
}

func (t *MorphTarget) check(vertices int) error {
	for i, v := range t.Vertices {
		if int(v) >= vertices || i > 0 && v <= t.Vertices[i-1] {
			return fmt.Errorf("a morph target lists vertex %d out of order, or past its %d vertices", v, vertices)
		}
	}
	vertices = cmp.Or(len(t.Vertices), vertices)
	for _, n := range [...]int{len(t.Positions), len(t.Normals), len(t.Tangents)} {
		if n != 0 && n != vertices {
			return fmt.Errorf("a morph target has %d values for %d vertices", n, vertices)
		}
	}
	return nil
}

// check validates the mesh and returns the bounds of its triangles at rest.
func (m *Mesh) check() (geom.Box, error) {
	bounds := geom.EmptyBox()
	if m == nil {
		return bounds, errors.New("the mesh is nil")
	}
	if err := m.checkAttributes(); err != nil {
		return bounds, fmt.Errorf("mesh %q: %w", m.Name, err)
	}
	for _, i := range m.Indices {
		if int(i) >= len(m.Positions) {
			return bounds, fmt.Errorf("mesh %q: index %d is past its %d vertices", m.Name, i, len(m.Positions))
		}
		if !finite(m.Positions[i][:]...) {
			return bounds, fmt.Errorf("mesh %q: vertex %d is NaN or infinite", m.Name, i)
		}
		bounds.AddPoint(m.Positions[i])
	}
	return bounds, nil
}

func (m *Mesh) checkAttributes() error {
	if m.Material == nil {
		return errors.New("it has no material")
	}
	if err := m.Material.check(); err != nil {
		return err
	}
	if len(m.Indices) == 0 || len(m.Indices)%3 != 0 {
		return fmt.Errorf("%d indices do not make triangles", len(m.Indices))
	}
	lengths := []int{len(m.Normals), len(m.Tangents), len(m.UV[0]), len(m.UV[1]), len(m.Colors)}
	for i := range m.Targets {
		if err := m.Targets[i].check(len(m.Positions)); err != nil {
			return err
		}
	}
	lengths = slices.DeleteFunc(lengths, func(n int) bool { return n == 0 })
	for _, set := range m.Influences {
		lengths = append(lengths, len(set))
	}
	for _, n := range lengths {
		if n != len(m.Positions) {
			return fmt.Errorf("an attribute has %d values for %d vertices", n, len(m.Positions))
		}
	}
	return nil
}

// maxMagnitude leaves room to square and sum coordinates in float32.
const maxMagnitude = 1e18

func finite(values ...float32) bool {
	for _, v := range values {
		if !(v >= -maxMagnitude && v <= maxMagnitude) {
			return false
		}
	}
	return true
}
