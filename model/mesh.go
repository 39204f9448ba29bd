// Package model has the plain descriptions that a scene is made from: meshes, materials, lights, cameras, trees of
// nodes and animations. Package scene has an alias for each, so a program need not import this one.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A Mesh is a list of triangles, of lines or of points, with one material. Positions and Material are required, and
// one of Indices, Lines and Points. Each other attribute is absent or has a value for every vertex. It must not
// change once it is in a scene or a model, and any number of them may share it. [Mesh.Prepared] makes a large one
// faster to draw.
type Mesh struct {
	Name     string
	Material *Material
	Indices  []uint32 // three for each triangle, anticlockwise from the front
	// Lines has two indices for each line, and Points one for each point. Both are one pixel wide, cast no shadow and
	// stop no ray. Without normals they are unlit, and show the sum of their base and emissive colours.
	Lines, Points []uint32

	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // absent for flat shading
	Tangents  []mgl32.Vec4 // absent for MikkTSpace's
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
	UV                           [2][]mgl32.Vec2
	Colors                       []mgl32.Vec4
	// Vertices, if not empty, lists in rising order the only vertices that the target moves. The other
	// slices then have an offset for each of those.
	Vertices []uint32
}

// Vertex returns the one that an offset is for.
func (t *MorphTarget) Vertex(offset int) int {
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
	for _, n := range [...]int{
		len(t.Positions), len(t.Normals), len(t.Tangents), len(t.UV[0]), len(t.UV[1]), len(t.Colors),
	} {
		if n != 0 && n != vertices {
			return fmt.Errorf("a morph target has %d values for %d vertices", n, vertices)
		}
	}
	if !allFinite(t.Positions, t.Normals, t.Tangents) || !allFinite(t.UV[:]...) || !allFinite(t.Colors) {
		return errors.New("a morph target has a NaN or infinite value")
	}
	return nil
}

// MorphsSurface reports whether a target changes the colours or the texture coordinates.
func (m *Mesh) MorphsSurface() bool {
	return slices.ContainsFunc(m.Targets, func(t MorphTarget) bool {
		return len(t.UV[0])+len(t.UV[1])+len(t.Colors) > 0
	})
}

// Elements returns the indices of whichever the mesh has: triangles, lines or points.
func (m *Mesh) Elements() []uint32 {
	switch {
	case len(m.Indices) > 0:
		return m.Indices
	case len(m.Lines) > 0:
		return m.Lines
	default:
		return m.Points
	}
}

// Check says what is wrong with the mesh, if anything is, and returns its bounds at rest.
func (m *Mesh) Check() (geom.Box, error) {
	bounds := geom.EmptyBox()
	if m == nil {
		return bounds, errors.New("the mesh is nil")
	}
	if err := m.checkAttributes(); err != nil {
		return bounds, fmt.Errorf("mesh %q: %w", m.Name, err)
	}
	for _, i := range m.Elements() {
		if int(i) >= len(m.Positions) {
			return bounds, fmt.Errorf("mesh %q: index %d is past its %d vertices", m.Name, i, len(m.Positions))
		}
		if !spatial.Finite(m.Positions[i][:]...) {
			return bounds, fmt.Errorf("mesh %q: vertex %d is NaN or infinite", m.Name, i)
		}
		bounds.AddPoint(m.Positions[i])
	}
	if len(m.Points) > 0 { // a box of no size counts as hidden
		bounds = bounds.Padded(1e-5 * (1 + bounds.Center().Len()))
	}
	return bounds, nil
}

func (m *Mesh) checkAttributes() error {
	if m.Material == nil {
		return errors.New("it has no material")
	}
	if err := m.Material.Check(); err != nil {
		return err
	}
	switch count := len(m.Elements()); {
	case count < len(m.Indices)+len(m.Lines)+len(m.Points):
		return errors.New("it has more than one of triangles, lines and points")
	case count == 0 || len(m.Indices)%3 != 0:
		return fmt.Errorf("%d indices do not make triangles", count)
	case len(m.Lines)%2 != 0:
		return fmt.Errorf("%d indices do not make lines", count)
	case !allFinite(m.Normals) || !allFinite(m.Tangents, m.Colors) || !allFinite(m.UV[:]...):
		return errors.New("a normal, a tangent, a colour or a texture coordinate is NaN or infinite")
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
		if slices.ContainsFunc(set, func(in Influence) bool { return !spatial.Finite(in.Weights[:]...) }) {
			return errors.New("a joint's weight is NaN or infinite")
		}
	}
	for _, n := range lengths {
		if n != len(m.Positions) {
			return fmt.Errorf("an attribute has %d values for %d vertices", n, len(m.Positions))
		}
	}
	return nil
}

// allFinite reports whether some attributes are free of NaNs and infinities.
func allFinite[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](attributes ...[]V) bool {
	for _, values := range attributes {
		for _, v := range values {
			for k := range len(v) {
				if v[k]-v[k] != 0 {
					return false
				}
			}
		}
	}
	return true
}
