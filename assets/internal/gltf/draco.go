package gltf

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/shadowpass/shadowpass/assets/internal/draco"
	"github.com/shadowpass/shadowpass/internal/jobs"
)

// dracoRatio is how many bytes a byte of Draco data adds to the budget. A triangle may take under a byte, and
// decoding it takes about two hundred.
const dracoRatio = 1024

// A packedMesh is the Draco data of a buffer view, and what became of it.
type packedMesh struct {
	data []byte
	*draco.Mesh
	err error
}

// unpackMeshes decodes the Draco data of some meshes, on all cores. An error in the data waits until a
// primitive asks for that.
func (r *reader) unpackMeshes(meshes []whole) error {
	var list []*packedMesh
	var size int64
	for _, index := range meshes {
		for i := range r.Meshes[index].Primitives {
			if d := r.Meshes[index].Primitives[i].Extensions.Draco; d != nil && r.packed[d.BufferView] == nil {
				p := &packedMesh{}
				p.data, _, p.err = r.view(d.BufferView)
				r.packed[d.BufferView], list, size = p, append(list, p), size+int64(len(p.data))
			}
		}
	}
	r.budget += dracoRatio * min(size, r.size) // views may overlap

	var charging sync.Mutex
	reserve := func(bytes int64) error {
		charging.Lock()
		defer charging.Unlock()
		return r.charge(bytes)
	}
	// With the largest first, no core is left with a long one at the end.
	slices.SortStableFunc(list, func(a, b *packedMesh) int { return len(b.data) - len(a.data) })
	return jobs.For(r.ctx, len(list), func(i int) {
		if p := list[i]; p.err == nil {
			p.Mesh, p.err = draco.Decode(p.data, reserve)
		}
	})
}

// unpacked returns a primitive's decoded data, or nil if it is to be read from its accessors. Those
// may hold a plain copy, which then stands in for data that does not decode.
func (r *reader) unpacked(p *primitive) (*draco.Mesh, error) {
	if p.Extensions.Draco == nil {
		return nil, nil
	}
	packed := r.packed[p.Extensions.Draco.BufferView]
	if packed.err == nil {
		return packed.Mesh, nil
	}
	if a, err := item(r.Accessors, p.Attributes["POSITION"], "accessor"); err != nil || !a.BufferView.present() {
		return nil, packed.err
	}
	r.warn("a mesh is read from its plain copy, since %v", packed.err)
	return nil, nil
}

// unpackedValues returns an attribute of decoded data, with integers scaled as its accessor says.
func (r *reader) unpackedValues(mesh *draco.Mesh, id whole, want reading) ([]float32, error) {
	a, err := item(r.Accessors, want.accessor, "accessor")
	from := mesh.Attributes[uint32(id)]
	switch {
	case err != nil:
		return nil, err
	case from == nil:
		return nil, fmt.Errorf("the Draco data has no attribute %d", id)
	case from.Width != want.width:
		return nil, fmt.Errorf("the Draco data has elements of %d numbers, where %d are needed", from.Width, want.width)
	}
	values := from.Values
	if from.Most > 0 && (a.Normalized || from.Normalized && a.ComponentType == float) {
		values = slices.Clone(values)
		for i, v := range values {
			values[i] = max(v/from.Most, -1)
		}
	}
	for i, v := range values {
		if v-v != 0 && !want.forgiving {
			return nil, errors.New("the Draco data has a NaN or infinite value")
		} else if v-v != 0 {
			values[i] = 0
		}
	}
	return values, nil
}
