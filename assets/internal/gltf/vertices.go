package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/draco"
	"github.com/shadowpass/shadowpass/scene"
)

// A vertexReader reads the attributes of a primitive, and keeps the first error.
type vertexReader struct {
	*reader
	count    int
	used     []uint32 // the vertices to keep, or nil for all
	byNumber []uint32 // places in used, in the order of its values
	err      error

	unpacked *draco.Mesh
	ids      map[string]whole // of the attributes in that
}

func (v *vertexReader) fail(name string, err error) {
	if v.err == nil {
		v.err = fmt.Errorf("%s: %w", name, err)
	}
}

// wanted says how to read an attribute. A NaN is forgiven in one that changes only the look.
func wanted[V vector](accessor whole, name string) reading {
	var one V
	return reading{accessor, len(one), slices.ContainsFunc([]string{"NORMAL", "TANGENT", "TEXCOORD", "COLOR"},
		func(look string) bool { return strings.HasPrefix(name, look) })}
}

// attribute reads one of the primitive's own, from its Draco data if that has it.
func attribute[V vector](v *vertexReader, attributes map[string]whole, name string) []V {
	accessor, ok := attributes[name]
	id, packed := v.ids[name]
	if !ok || !packed || v.err != nil {
		return plainAttribute[V](v, attributes, name)
	}
	values, err := v.unpackedValues(v.unpacked, id, wanted[V](accessor, name))
	return keep(v, name, asVectors[V](values), err)
}

func plainAttribute[V vector](v *vertexReader, attributes map[string]whole, name string) []V {
	accessor, ok := attributes[name]
	if !ok || v.err != nil {
		return nil
	}
	values, err := v.floats(wanted[V](accessor, name))
	return keep(v, name, asVectors[V](values), err)
}

// keep takes the result of reading an attribute, and returns the values of the vertices in use.
func keep[V vector](v *vertexReader, name string, values []V, err error) []V {
	if err == nil && len(values) < v.count {
		err = fmt.Errorf("it has %d elements for %d vertices", len(values), v.count)
	}
	size := v.count
	if v.used != nil {
		size = len(v.used)
	}
	if err == nil { // even shared values are copied for the GPU
		var one V
		err = v.charge(4 * int64(size) * int64(len(one)))
	}
	if err != nil {
		v.fail(name, err)
		return nil
	}
	if v.used == nil {
		return values[:size]
	}
	picked := make([]V, size)
	for i, index := range v.used {
		picked[i] = values[index]
	}
	return picked
}

// isOpaqueColor reports whether the colours among some attributes have no alpha.
func (v *vertexReader) isOpaqueColor(attributes map[string]whole) bool {
	a, err := item(v.Accessors, attributes["COLOR_0"], "accessor")
	return err == nil && a.Type == "VEC3"
}

func (v *vertexReader) fill(m *scene.Mesh, p *primitive, uvSets []whole) {
	m.Positions = attribute[mgl32.Vec3](v, p.Attributes, "POSITION")
	m.Normals = attribute[mgl32.Vec3](v, p.Attributes, "NORMAL")
	if m.Normals != nil && len(uvSets) > 0 {
		m.Tangents = attribute[mgl32.Vec4](v, p.Attributes, "TANGENT")
	}
	for i, set := range uvSets {
		m.UV[i] = attribute[mgl32.Vec2](v, p.Attributes, "TEXCOORD_"+strconv.Itoa(int(set)))
	}
	if v.isOpaqueColor(p.Attributes) {
		for _, color := range attribute[mgl32.Vec3](v, p.Attributes, "COLOR_0") {
			m.Colors = append(m.Colors, color.Vec4(1))
		}
	} else {
		m.Colors = attribute[mgl32.Vec4](v, p.Attributes, "COLOR_0")
	}
	for _, target := range p.Targets {
		m.Targets = append(m.Targets, v.target(target, m, uvSets))
	}
	for set := 0; ; set++ {
		joints := attribute[mgl32.Vec4](v, p.Attributes, "JOINTS_"+strconv.Itoa(set))
		weights := attribute[mgl32.Vec4](v, p.Attributes, "WEIGHTS_"+strconv.Itoa(set))
		if joints == nil || weights == nil {
			break
		}
		m.Influences = append(m.Influences, v.influences(joints, weights))
	}
	normalizeWeights(m.Influences)
}

func (v *vertexReader) influences(joints, weights []mgl32.Vec4) []scene.Influence {
	set := make([]scene.Influence, len(joints))
	for i := range set {
		for k, weight := range weights[i] {
			if weight <= 0 { // exporters leave any joint beside a zero weight
				continue
			}
			if joint := joints[i][k]; joint < 0 || joint > math.MaxUint16 {
				v.err = errors.New("a joint index is out of range")
			}
			set[i].Joints[k], set[i].Weights[k] = uint16(joints[i][k]), weight
		}
	}
	return set
}

// normalizeWeights makes each vertex's weights sum to 1. One with none follows the first joint.
func normalizeWeights(sets [][]scene.Influence) {
	if len(sets) == 0 {
		return
	}
	for i := range sets[0] {
		var sum float64
		for _, set := range sets {
			for _, weight := range set[i].Weights {
				sum += float64(weight)
			}
		}
		if sum == 0 {
			sets[0][i].Weights[0], sum = 1, 1
		}
		for _, set := range sets {
			for k, weight := range set[i].Weights {
				set[i].Weights[k] = float32(float64(weight) / sum)
			}
		}
	}
}
