package rig

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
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

// FindGaps returns where each prepared mesh among some instances lies in layers with one that it would be seen to
// swap with. Two instances are tested only if together says so.
func FindGaps(instances []model.Instance, together func(a, b int) bool) map[*model.Mesh][]lod.Gap {
	f := gapFinder{gaps: map[*model.Mesh][]lod.Gap{}, hasLevels: map[*model.Mesh]bool{}}
	blas, anyLevels := map[*model.Mesh]*rt.BLAS{}, false
	for _, in := range instances {
		if m := in.Mesh; blas[m] == nil {
			blas[m], f.hasLevels[m] = rt.NewBLAS(m), m.LOD().HasChoices()
			anyLevels = anyLevels || f.hasLevels[m]
		}
	}
	if !anyLevels {
		return nil
	}
	var bvh rt.BVH
	places, bounds := map[*model.Mesh]int{}, map[*model.Mesh]geom.Box{}
	var sampled []uint32
	var boxes []geom.Box
	for i, in := range instances {
		box, known := bounds[in.Mesh]
		if !known {
			box = (&model.Instance{Mesh: in.Mesh}).Bounds()
			bounds[in.Mesh] = box
		}
		if len(in.Mesh.Indices) == 0 || !spatial.Finite(in.Transform[:]...) ||
			!(mgl32.Abs(in.Transform.Mat4().Det()) > 0) {
			continue
		}
		in.Transform.Box(&box, &box)
		bvh.Set(rt.NewInstance(uint32(i), in, blas[in.Mesh]), box)
		if places[in.Mesh]++; places[in.Mesh] <= gapPlaces {
			sampled, boxes = append(sampled, uint32(i)), append(boxes, box)
		}
	}
	bvh.Commit()
	f.Tree = &bvh.Tree
	for i, id := range sampled {
		own := &f.Instances[id]
		f.Resolve = func(other *rt.Instance) *rt.Instance {
			if !together(int(id), int(other.ID)) || !f.swapShows(own.Mesh, other.Mesh) {
				return nil
			}
			return other
		}
		f.sample(own, min(places[own.Mesh], gapPlaces), gapReach*boxes[i].Size().Len())
	}
	return f.gaps
}

// swapShows reports whether either of two meshes can be simplified, and they look different.
func (f *gapFinder) swapShows(a, b *model.Mesh) bool {
	alike := a.Material == b.Material && a.Material.BaseColorMap.Image == nil && len(a.Colors)+len(b.Colors) == 0
	return !alike && (f.hasLevels[a] || f.hasLevels[b])
}

type gapFinder struct {
	rt.Tracer
	hasLevels map[*model.Mesh]bool
	gaps      map[*model.Mesh][]lod.Gap
}

// sample casts rays from one of the places of a mesh. That costs about a tenth as much as preparing it.
func (f *gapFinder) sample(own *rt.Instance, places int, reach float32) {
	m, triangles := own.Mesh, len(own.Mesh.Indices)/3
	count := min(triangles, max(min(triangles/4, 256), triangles/64, 16))
	for i := range count {
		_, jitter := math.Modf(float64(i) * math.Phi) // so that the rows of a regular mesh do not line up with it
		corners := m.Indices[3*int((float64(i)+jitter)*float64(triangles)/float64(count)):]
		a, b, c := own.Transform.Point(m.Positions[corners[0]]), own.Transform.Point(m.Positions[corners[1]]),
			own.Transform.Point(m.Positions[corners[2]])
		cross, at := b.Sub(a).Cross(c.Sub(a)), a.Add(b).Add(c).Mul(1.0/3)
		area, normal := cross.Len()/2*float32(triangles)/float32(count*places), spatial.Unit(cross)
		if own.Transform.Mirrors() {
			normal = normal.Mul(-1)
		}
		for _, outwards := range [2]bool{true, false} {
			if other, point, width := f.layer(own.Mesh, at, normal, outwards, reach); other != nil {
				f.note(own, at, width, area)
				f.note(other, point, width, area)
			}
		}
	}
}

// layer returns the nearest layer on one side of a point of a mesh, where that is met, and how far off.
func (f *gapFinder) layer(
	own *model.Mesh, at, normal mgl32.Vec3, outwards bool, reach float32,
) (_ *rt.Instance, point mgl32.Vec3, width float32) {
	if !outwards {
		normal = normal.Mul(-1)
	}
	for range gapSurfaces {
		width += 1e-6 * (at.Len() + reach) // past the rounding of the last surface
		r := rt.Ray{Origin: spatial.Wide(at.Add(normal.Mul(width))), Direction: spatial.Wide(spatial.Unit(normal)),
			Far: float64(reach - width)}
		if !(r.Far > 0 && normal.Len() > 0.5) {
			break
		}
		hit := f.Closest(r)
		if hit.Instance == nil {
			break
		}
		// Of two that face opposite ways, only one shows, unless a back can be seen too.
		other := hit.Instance.Mesh
		shows := hit.Front != outwards || own != other && (own.Material.DoubleSided || other.Material.DoubleSided)
		width += float32(hit.T)
		if shows && -hit.Normal().Dot(r.Direction) > leastParallel {
			return hit.Instance, spatial.Narrow(r.Origin.Add(r.Direction.Scale(hit.T))), width
		}
	}
	return nil, point, 0
}

// note takes a gap into the space of a mesh.
func (f *gapFinder) note(in *rt.Instance, at mgl32.Vec3, width, area float32) {
	stretch := spatial.Stretch(&in.Transform)
	if f.hasLevels[in.Mesh] {
		gap := lod.Gap{At: spatial.Narrow(in.ToLocal.Point(spatial.Wide(at))), Width: width / stretch,
			Area: area / (stretch * stretch)}
		f.gaps[in.Mesh] = append(f.gaps[in.Mesh], gap)
	}
}

// keepGaps gives the model its own copy of each mesh whose levels of detail could let a layer show through another.
// It goes by the rest pose, and skinned meshes by the bind pose.
func (b *modelBuilder) keepGaps() error {
	var instances []model.Instance
	for i := range b.Nodes {
		n, rest := &b.Nodes[i], b.model.Rest[i]
		for _, mesh := range n.Meshes {
			switch {
			case b.trackOf[i] == neverShown:
			case skinned(n, mesh):
				instances = append(instances,
					model.Instance{Mesh: mesh, Transform: b.model.Rest[n.Skin.Joints[0]].Mul(n.Skin.InverseBind[0])})
			case len(n.Copies) > 0:
				for _, place := range n.Copies[:min(len(n.Copies), gapPlaces)] {
					instances = append(instances, model.Instance{Mesh: mesh, Transform: rest.Mul(place)})
				}
			default:
				instances = append(instances, model.Instance{Mesh: mesh, Transform: rest})
			}
		}
	}
	b.model.Gaps = map[*model.Mesh][]lod.Gap{}
	for mesh, gaps := range FindGaps(instances, func(int, int) bool { return true }) {
		own := new(*mesh)
		b.model.Meshes[b.meshIndex[mesh]], b.model.Gaps[own] = own, gaps
	}
	return nil
}
