package scene

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A Hit is where a ray meets a triangle.
type Hit struct {
	Handle   Handle  // of an instance or an actor
	ID       uint32  // of the mesh's instance, as a culler finds it; an actor has one for each of its meshes
	Joint    int     // of an actor: the node that has the mesh. Otherwise it is -1.
	Distance float32 // metres from the ray's origin
	Point    mgl32.Vec3
	Normal   mgl32.Vec3 // of the triangle; it faces the ray's origin
}

// Cast returns the nearest triangle on a ray, as of the last advance and with characters posed. It hits triangles from
// both sides and whatever their alpha, but nothing that is hidden.
//
// The first ray indexes the scene, and the first near a mesh builds a tree of that. Later ones cost little, but for
// a pass over the vertices of each character that they come near. So it does not count as read-only.
func (s *Scene) Cast(r Ray) (hit Hit, ok bool) {
	r.Direction = spatial.Unit(r.Direction)
	if !spatial.Finite(r.Origin[:]...) || !(r.Direction.Len() > 0.5) || !(r.Far >= 0) {
		return hit, false
	}
	ray := rt.Ray{
		Origin: spatial.Wide(r.Origin), Direction: spatial.Wide(r.Direction),
		Near: -math.SmallestNonzeroFloat64, Far: float64(cmp.Or(r.Far, math.MaxFloat32)),
	}
	found, normal := s.world.Cast(ray, r.Ignore)
	if found.Instance == nil {
		return hit, false
	}
	id := found.Instance.ID
	joint, _ := s.world.Node(id)
	return Hit{
		Handle: s.Owner(id), ID: id, Joint: joint, Distance: float32(found.T),
		Point: spatial.Narrow(ray.Origin.Add(ray.Direction.Scale(found.T))), Normal: spatial.Narrow(normal),
	}, true
}
