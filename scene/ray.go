package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/octree"
)

// A Ray is a question for [Scene.Cast].
type Ray struct {
	Origin, Direction mgl32.Vec3 // the direction may have any length but 0
	Far               float32    // metres; 0 is unlimited
	// Ignore, if set, says which instances and actors it passes through, such as the one that it starts in.
	Ignore func(Handle) bool
}

// A Hit is where a ray meets a triangle.
type Hit struct {
	Handle   Handle  // of an instance or an actor
	ID       uint32  // of the mesh's instance, as a culler finds it; an actor has one for each of its meshes
	Joint    int     // of an actor: the node that has the mesh. Otherwise it is -1.
	Distance float32 // metres from the ray's origin
	Point    mgl32.Vec3
	Normal   mgl32.Vec3 // of the triangle; it faces the ray's origin
}

// Ray returns the ray through a point of a resolved camera's picture, from the near plane. x and y are
// in pixels from the top left corner. Its Far is not limited. Its Direction is not of unit length: a step of
// that goes one metre deeper into the picture.
func (c *Camera) Ray(x, y, width, height float64) Ray {
	at := func(depth float64) mgl32.Vec3 {
		half := c.HalfHeight(depth) / height
		return mgl32.Vec3{float32((2*x - width) * half), float32((height - 2*y) * half), float32(-depth)}
	}
	return Ray{Origin: c.Transform.Point(at(float64(c.Near))), Direction: c.Transform.Vector(at(1).Sub(at(0)))}
}

// Cast returns the nearest triangle on a ray, as of the last advance and with characters posed. It hits triangles from
// both sides and whatever their alpha, but nothing that is hidden.
//
// The first ray indexes the scene, and the first near a mesh builds a tree of that. Later ones cost little, but for
// a pass over the vertices of each character that they come near. So it does not count as read-only.
func (s *Scene) Cast(r Ray) (hit Hit, ok bool) {
	if r.Direction = unit(r.Direction); !finite(r.Origin[:]...) || !(r.Direction.Len() > 0.5) || !(r.Far >= 0) {
		return hit, false
	}
	if s.caster == nil {
		s.caster = newCaster(s)
	}
	c := s.caster
	c.ray, c.nearest, c.rig, c.posed = r, float64(cmp.Or(r.Far, math.MaxFloat32)), nil, nil
	c.catchUp()
	c.gather()
	for _, near := range c.candidates {
		if near.distance <= c.nearest && (r.Ignore == nil || !r.Ignore(s.Owner(near.id))) && c.meet(near.id) {
			hit.Handle, hit.ID, ok = s.Owner(near.id), near.id, true
			hit.Joint, _ = stepper{s}.Node(near.id)
		}
	}
	if ok {
		hit.Distance, hit.Normal = float32(c.nearest), c.normal
		hit.Point = narrow(widen(r.Origin).Add(widen(r.Direction).Mul(c.nearest)))
	}
	return hit, ok
}

// A caster is what a scene keeps for its rays: an octree of its rows, and working memory.
type caster struct {
	rowReader
	index   octree.Tree[uint32]
	handles []octree.Handle
	version uint64 // of the table, when the index last caught up

	ray        Ray
	planes     [6]geom.Plane
	candidates []candidate
	addRow     func(uint32) bool // these are made once, so that a query does not allocate
	addSleeper func(*rigInstance) bool

	posed    *rigInstance // that the palette is of
	palette  []geom.Affine
	vertices []mgl32.Vec3
	walk     rt.Traversal
	nearest  float64
	normal   mgl32.Vec3
	front    bool // the ray meets the front of the triangle
}

// A candidate is a row whose box the ray enters, and how far along.
type candidate struct {
	id       uint32
	distance float64
}

func newCaster(s *Scene) *caster {
	c := &caster{rowReader: rowReader{Scene: s}}
	c.addRow = func(id uint32) bool {
		if s.world.Keys[id]&world.Asleep == 0 {
			c.consider(id)
		}
		return true
	}
	c.addSleeper = func(p *rigInstance) bool {
		for i := 0; p.asleep && i < len(p.rig.parts); i++ {
			c.consider(p.ids()[i])
		}
		return true
	}
	return c
}

func (c *caster) catchUp() {
	w := &c.world
	c.handles = cpu.Extend(c.handles, len(w.Bounds))
	for chunk, stamp := range w.ChunkStamps {
		for id := chunk * world.ChunkSize; stamp > c.version &&
			id < min((chunk+1)*world.ChunkSize, len(w.Bounds)); id++ {
			if w.Stamps[id] > c.version && !c.index.Move(c.handles[id], w.Bounds[id]) {
				c.handles[id] = c.index.Insert(w.Bounds[id], uint32(id))
			}
		}
	}
	c.version = w.Version
	c.index.Refit()
}

// gather lists the candidates, nearest first. The octree takes the ray as a thin beam.
func (c *caster) gather() {
	r := &c.ray
	frame, half := geom.LookAt(mgl32.Vec3{}, r.Direction), 1e-5*(1+r.Origin.Len())
	for axis := range 3 {
		n := frame.Axis(axis)
		c.planes[2*axis] = geom.Plane{Normal: n.Mul(-1), D: half + n.Dot(r.Origin)}
		c.planes[2*axis+1] = geom.Plane{Normal: n, D: half - n.Dot(r.Origin)}
	}
	c.planes[5].D += cmp.Or(r.Far, maxMagnitude) // the frame's Z points back along the ray
	c.candidates = c.candidates[:0]
	c.index.CullConvex(c.planes[:], c.addRow)
	if c.active.sleepers > 0 {
		c.active.envelopes.CullConvex(c.planes[:], c.addSleeper)
	}
	slices.SortFunc(c.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.id, b.id))
	})
}

// consider adds a row to the candidates if the ray enters its box.
func (c *caster) consider(id uint32) {
	_, box := c.read(id)
	if box.Empty() || len(c.meshes[c.world.Keys[id].Mesh()].Indices) == 0 {
		return
	}
	padded := box.Padded(1e-6 * (box.Min.Len() + box.Max.Len())) // for rounding
	enter, leave := 0.0, c.nearest
	for axis, origin := range widen(c.ray.Origin) {
		a, b := float64(padded.Min[axis])-origin, float64(padded.Max[axis])-origin
		if speed := float64(c.ray.Direction[axis]); speed != 0 {
			enter, leave = max(enter, min(a/speed, b/speed)), min(leave, max(a/speed, b/speed))
		} else if a > 0 || b < 0 {
			return
		}
	}
	if enter <= leave {
		c.candidates = append(c.candidates, candidate{id, enter})
	}
}

func widen(v mgl32.Vec3) mgl64.Vec3  { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
