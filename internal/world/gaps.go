package world

import (
	"slices"

	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/model"
)

// KeepGaps does for the layers of different instances and actors what rig.NewModel does for those within a model, as
// they lie now.
func (w *World) KeepGaps() {
	const mostVertices = 1 << 20 // that are posed for it
	var instances []model.Instance
	var ids []uint32
	vertices := 0
	for id, key := range w.Keys {
		if key&Posed != 0 && w.rows[id].used {
			if vertices += len(w.Meshes[key.Mesh()].Positions); vertices > mostVertices {
				continue
			}
		}
		if in := w.Surface(uint32(id)); in.Mesh != nil {
			instances, ids = append(instances, in), append(ids, uint32(id))
		}
	}
	if !slices.ContainsFunc(ids, func(id uint32) bool { return w.Owner(id) != w.Owner(ids[0]) }) {
		return
	}
	gaps := rig.FindGaps(instances, func(a, b int) bool { return w.Owner(ids[a]) != w.Owner(ids[b]) })
	for i, in := range instances {
		w.keepGaps(w.Keys[ids[i]].Mesh(), gaps[in.Mesh])
		delete(gaps, in.Mesh)
	}
}

func (w *World) keepGaps(number uint32, gaps []lod.Gap) {
	if levels := w.LODs[number]; gaps != nil && levels != nil {
		w.Renumber(number, levels.KeepingGaps(gaps))
	}
}
