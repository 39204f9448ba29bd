package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/world"
)

// Layers are found with rays from a sample of each mesh's triangles, along their normals.
const (
	// leastParallel is the cosine of the widest angle between layers. Surfaces that cross more steeply meet along a
	// line, which moves little farther than they do.
	leastParallel = 0.85
	// A ray goes this share of its mesh's diagonal, and through so many surfaces that are no layer.
	gapReach, gapSurfaces = 1.0 / 8, 3
	// A mesh that has many copies is sampled in its first few places.
	gapPlaces = 4
)

// findGaps returns where each prepared mesh among some instances lies in layers with one that it would be seen to
// swap with. Two instances are tested only if together says so.
func findGaps(instances []Instance, together func(a, b int) bool) map[*Mesh][]lod.Gap {
	f := gapFinder{gaps: map[*Mesh][]lod.Gap{}}
	if !slices.ContainsFunc(instances, func(in Instance) bool { return in.Mesh.hasLevels() }) {
		return nil
	}
	// These have only the triangles, so that nothing else is checked or derived.
	bare, places := map[*Mesh]*Mesh{}, map[*Mesh]int{}
	var sampled []int
	for i, in := range instances {
		if bare[in.Mesh] == nil {
			bare[in.Mesh] = &Mesh{Material: &Material{}, Indices: in.Mesh.Indices, Positions: in.Mesh.Positions}
		}
		if _, err := f.Add(Instance{Mesh: bare[in.Mesh], Transform: in.Transform}); err != nil {
			continue // it has no triangles, or is out of all proportion
		}
		f.sources = append(f.sources, i)
		if places[in.Mesh]++; places[in.Mesh] <= gapPlaces {
			sampled = append(sampled, len(f.sources)-1)
		}
	}
	f.all = instances
	f.Advance(0)
	for _, id := range sampled {
		own := f.sources[id]
		f.sample(uint32(id), min(places[instances[own].Mesh], gapPlaces), func(h Handle) bool {
			other := f.sources[h.id]
			return !together(own, other) || !swapShows(instances[own].Mesh, instances[other].Mesh)
		})
	}
	return f.gaps
}

func (m *Mesh) hasLevels() bool { return m.preparation != nil && m.preparation.HasChoices() }

// swapShows reports whether either of two meshes can be simplified, and they look different.
func swapShows(a, b *Mesh) bool {
	alike := a.Material == b.Material && a.Material.BaseColorMap.Image == nil && len(a.Colors)+len(b.Colors) == 0
	return !alike && (a.hasLevels() || b.hasLevels())
}

type gapFinder struct {
	Scene
	all     []Instance
	sources []int // by id: the place in all
	gaps    map[*Mesh][]lod.Gap
}

// sample casts rays from one of the places of a mesh. That costs about a tenth as much as preparing it.
func (f *gapFinder) sample(id uint32, places int, ignore func(Handle) bool) {
	own := &f.all[f.sources[id]]
	m, triangles := own.Mesh, len(own.Mesh.Indices)/3
	count := min(triangles, max(min(triangles/4, 256), triangles/64, 16))
	for i := range count {
		_, jitter := math.Modf(float64(i) * math.Phi) // so that the rows of a regular mesh do not line up with it
		corners := m.Indices[3*int((float64(i)+jitter)*float64(triangles)/float64(count)):]
		a, b, c := own.Transform.Point(m.Positions[corners[0]]), own.Transform.Point(m.Positions[corners[1]]),
			own.Transform.Point(m.Positions[corners[2]])
		cross, at := b.Sub(a).Cross(c.Sub(a)), a.Add(b).Add(c).Mul(1.0/3)
		area, normal := cross.Len()/2*float32(triangles)/float32(count*places), unit(cross)
		if own.Transform.Mirrors() {
			normal = normal.Mul(-1)
		}
		for _, outwards := range [2]bool{true, false} {
			if hit, width, ok := f.layer(id, at, normal, outwards, ignore); ok {
				f.note(own, at, width, area)
				f.note(&f.all[f.sources[hit.ID]], hit.Point, width, area)
			}
		}
	}
}

// layer returns the nearest layer on one side of a point, and how far off that is.
func (f *gapFinder) layer(
	id uint32, at, normal mgl32.Vec3, outwards bool, ignore func(Handle) bool,
) (hit Hit, width float32, ok bool) {
	reach, own := gapReach*f.world.Bounds[id].Size().Len(), f.all[f.sources[id]].Mesh
	if !outwards {
		normal = normal.Mul(-1)
	}
	for range gapSurfaces {
		if width += 1e-6 * (at.Len() + reach); !(width < reach) { // past the rounding of the last surface
			break
		}
		hit, ok = f.Cast(Ray{Origin: at.Add(normal.Mul(width)), Direction: normal, Far: reach - width, Ignore: ignore})
		if !ok {
			break
		}
		// Of two that face opposite ways, only one shows, unless a back can be seen too.
		other := f.all[f.sources[hit.ID]].Mesh
		shows := f.caster.front != outwards || own != other && (own.Material.DoubleSided || other.Material.DoubleSided)
		if width += hit.Distance; shows && -hit.Normal.Dot(normal) > leastParallel {
			return hit, width, true
		}
	}
	return hit, 0, false
}

// note takes a gap into the space of a mesh.
func (f *gapFinder) note(in *Instance, at mgl32.Vec3, width, area float32) {
	stretch := world.Stretch(&in.Transform)
	if local, ok := (&Ray{Origin: at}).within(&in.Transform); ok && in.Mesh.hasLevels() {
		gap := lod.Gap{At: narrow(local.origin), Width: width / stretch, Area: area / (stretch * stretch)}
		f.gaps[in.Mesh] = append(f.gaps[in.Mesh], gap)
	}
}

// keepGaps gives the model its own copy of each mesh whose levels of detail could let a layer show through another.
// It goes by the rest pose, and skinned meshes by the bind pose.
func (b *modelBuilder) keepGaps() error {
	var instances []Instance
	for i := range b.Nodes {
		n, rest := &b.Nodes[i], b.model.rest[i]
		for _, mesh := range n.Meshes {
			switch {
			case b.trackOf[i] == neverShown:
			case skinned(n, mesh):
				instances = append(instances,
					Instance{Mesh: mesh, Transform: b.model.rest[n.Skin.Joints[0]].Mul(n.Skin.InverseBind[0])})
			case len(n.Copies) > 0:
				for _, place := range n.Copies[:min(len(n.Copies), gapPlaces)] {
					instances = append(instances, Instance{Mesh: mesh, Transform: rest.Mul(place)})
				}
			default:
				instances = append(instances, Instance{Mesh: mesh, Transform: rest})
			}
		}
	}
	for mesh, gaps := range findGaps(instances, func(int, int) bool { return true }) {
		own := *mesh
		own.preparation = new(*mesh.preparation)
		own.preparation.Mesh = mesh.preparation.KeepingGaps(gaps)
		b.model.meshes[b.meshIndex[mesh]] = &own
	}
	return nil
}

// KeepGaps does for the layers of different instances and actors what [NewModel] does for those within a model, as
// they lie now. No other module can call it, and it is not promised.
func (s *Scene) KeepGaps(world.Only) {
	const mostVertices = 1 << 20 // that are posed for it
	var instances []Instance
	var ids []uint32
	vertices := 0
	for id, key := range s.world.Keys {
		if key&world.Posed != 0 && s.rows[id].used {
			if vertices += len(s.meshes[key.Mesh()].Positions); vertices > mostVertices {
				continue
			}
		}
		for id, in := range s.SurfacesFrom(world.Only{}, id, id+1) {
			instances, ids = append(instances, in), append(ids, id)
		}
	}
	if !slices.ContainsFunc(ids, func(id uint32) bool { return s.Owner(id) != s.Owner(ids[0]) }) {
		return
	}
	gaps := findGaps(instances, func(a, b int) bool { return s.Owner(ids[a]) != s.Owner(ids[b]) })
	for i, in := range instances {
		if number := s.world.Keys[ids[i]].Mesh(); gaps[in.Mesh] != nil && s.world.LODs[number] != nil {
			s.world.Renumber(number, s.world.LODs[number].KeepingGaps(gaps[in.Mesh]))
			delete(gaps, in.Mesh)
		}
	}
}
