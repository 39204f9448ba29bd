package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A localRay is a ray in the space of a mesh. Its direction is not of unit length, so distances stay those of the
// world.
type localRay struct {
	origin, direction mgl64.Vec3
	fromWorld         mgl64.Mat3
}

// meet tests the ray against a row's triangles, and reports whether it found a nearer hit.
func (c *caster) meet(id uint32) bool {
	transform, _ := c.read(id)
	to, key, before := *transform, c.world.Keys[id], c.nearest
	mesh, use := c.meshes[key.Mesh()], &c.meshUses[key.Mesh()]
	positions, bends := mesh.Positions, false
	if posing := c.world.Posings[id]; key&world.Posed != 0 {
		if p := c.characters[posing.Character]; p != c.posed {
			now := c.playbackOf(p)
			c.posed, c.palette = p, slices.Grow(c.palette[:0], p.rig.skin.Len())[:p.rig.skin.Len()]
			p.rig.palette(c.palette, &now, &c.scratch)
		}
		if bends = key&world.Skinned != 0 || len(mesh.Targets) > 0; bends {
			c.vertices = slices.Grow(c.vertices[:0], len(positions))[:len(positions)]
			stepper{c.Scene}.Deform(id, c.palette, c.vertices)
			positions = c.vertices
		} else {
			to = to.Mul(c.palette[posing.Offset])
		}
	}
	r, ok := c.ray.within(&to)
	if !ok { // it is squashed flat, so it is met in the world's space
		c.vertices = append(c.vertices[:0], positions...)
		for i, p := range c.vertices {
			c.vertices[i] = to.Point(p)
		}
		r, positions, bends = localRay{widen(c.ray.Origin), widen(c.ray.Direction), mgl64.Ident3()}, c.vertices, true
	}
	if bends {
		for first := 0; first < len(mesh.Indices); first += 3 {
			c.meetTriangle(&r, positions, mesh.Indices[first:])
		}
		return c.nearest < before
	}
	if use.tree == nil {
		use.tree = mesh.tree()
	}
	o, d := r.origin, r.direction
	c.walk.Start(use.tree, o[0], o[1], o[2], d[0], d[1], d[2], 0, c.nearest)
	for triangle, more := c.walk.Next(); more; triangle, more = c.walk.Next() {
		c.meetTriangle(&r, positions, mesh.Indices[3*triangle:])
		c.walk.Shorten(c.nearest)
	}
	return c.nearest < before
}

// within returns the ray in the space that a transform is from, if there is one.
func (r *Ray) within(to *geom.Affine) (local localRay, ok bool) {
	x, y, z := widen(to.Axis(0)), widen(to.Axis(1)), widen(to.Axis(2))
	volume := x.Cross(y).Dot(z)
	if !(math.Abs(volume) > 1e-9*x.Len()*y.Len()*z.Len()) {
		return local, false
	}
	inverse := mgl64.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / volume)
	from := widen(r.Origin).Sub(widen(to.Position()))
	return localRay{inverse.Mul3x1(from), inverse.Mul3x1(widen(r.Direction)), inverse}, true
}

// meetTriangle is Möller and Trumbore's test. Its edges are a little wide, so that no ray slips between two.
func (c *caster) meetTriangle(r *localRay, positions []mgl32.Vec3, corners []uint32) {
	const edge = 1e-9
	a := widen(positions[corners[0]])
	first, second := widen(positions[corners[1]]).Sub(a), widen(positions[corners[2]]).Sub(a)
	from, p := r.origin.Sub(a), r.direction.Cross(second)
	whole := p.Dot(first)
	u := p.Dot(from) / whole
	if !(u >= -edge && u <= 1+edge) {
		return
	}
	q := from.Cross(first)
	if v, t := q.Dot(r.direction)/whole, q.Dot(second)/whole; v >= -edge && u+v <= 1+edge && t >= 0 && t < c.nearest {
		normal := r.fromWorld.Transpose().Mul3x1(first.Cross(second))
		c.nearest, c.normal, c.front = t, narrow(normal.Mul(math.Copysign(1/normal.Len(), whole))), whole > 0
	}
}

// tree returns a tree whose triangles are named by their numbers.
func (m *Mesh) tree() *rt.Wide {
	return rt.NewWide(rt.AppendTriangles(nil, m.Positions, m.Indices), func(id uint32) rt.Triangle {
		t := rt.Triangle{Name: uint64(id)}
		for k := range t.Corners {
			t.Corners[k] = widen(m.Positions[m.Indices[3*int(id)+k]])
		}
		return t
	})
}
