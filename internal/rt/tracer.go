package rt

import "github.com/shadowpass/shadowpass/internal/spatial"

// A Ray is the points Origin + t × Direction, for t above Near and up to Far.
type Ray struct {
	Origin, Direction spatial.Vec
	Near, Far         float64
}

// A Hit is a point on a triangle. It has no instance if the ray hit nothing.
type Hit struct {
	Instance    *Instance
	Name        uint64 // see NameOf
	Corners     [3]uint32
	Front       bool
	Barycentric spatial.Vec
	T           float64
}

// NameOf returns a number for a triangle of an instance.
func NameOf(id uint32, triangle int) uint64 { return uint64(id)<<32 | uint64(triangle) }

// Normal returns the triangle's unit normal in world space, on the side that the ray came from.
func (h *Hit) Normal() spatial.Vec {
	at := func(k int) spatial.Vec { return spatial.Wide(h.Instance.Mesh.Positions[h.Corners[k]]) }
	normal := h.Instance.ToLocal.Transposed(at(1).Sub(at(0)).Cross(at(2).Sub(at(0)))).Unit()
	if h.Front {
		return normal
	}
	return normal.Scale(-1)
}

// A Tracer follows rays through a tree. It belongs to one goroutine.
type Tracer struct {
	*Tree
	// Accept, if set, is the any-hit test: it says whether a hit counts. It is asked only about the nearest so far.
	Accept func(*Hit) bool
	// Resolve, if set, is asked about each instance whose box a ray enters, unless that is merged. It returns the
	// instance, another that stands for it until the next call, or nil to pass by.
	Resolve func(*Instance) *Instance

	ray         Ray
	firstOnly   bool
	last        Hint
	best, next  Hit
	sheared     *Instance // whose space shear is in
	shear       shear
	tlas, inner Traversal
}

// Closest returns the nearest hit. Of two at one distance, that with the greater name wins.
func (t *Tracer) Closest(r Ray) Hit { return t.trace(r, false) }

// Occluder returns the first hit that it finds on an instance that casts shadows.
func (t *Tracer) Occluder(r Ray) Hit { return t.trace(r, true) }

// A Hint names a triangle that may block a ray. Any value is safe, and the zero one names none.
type Hint struct{ instance, triangle uint32 }

// Blocked reports whether Occluder would find a hit. It first tries the hint, and the triangle that stopped the last
// ray, and leaves in the hint what stops this one. There must be no Resolve.
func (t *Tracer) Blocked(r Ray, hint *Hint) bool {
	t.ray, t.sheared, t.best.Name = r, nil, 0
	if t.tryHint(*hint) || t.last != *hint && t.tryHint(t.last) || t.trace(r, true).Instance != nil {
		t.last = Hint{uint32(t.best.Name>>32) + 1, uint32(t.best.Name)}
		*hint = t.last
		return true
	}
	*hint = Hint{}
	return false
}

func (t *Tracer) tryHint(h Hint) bool {
	if h.instance == 0 || int(h.instance) > len(t.Instances) {
		return false
	}
	in := &t.Instances[h.instance-1]
	return in.Mesh != nil && !in.NoCast && 3*int(h.triangle) < len(in.Mesh.Indices) &&
		t.try(in, NameOf(in.ID, int(h.triangle)))
}

func (t *Tracer) trace(r Ray, first bool) Hit {
	t.ray, t.firstOnly, t.sheared, t.best.Instance, t.best.Name = r, first, nil, nil, 0
	if t.merged != nil && !t.cross(t.merged, r.Origin.Sub(t.center), r.Direction, nil) {
		return t.best
	}
	for place := settled; place <= recent; place++ {
		if t.Tree.tlas[place] == nil {
			continue
		}
		t.tlas.Start(t.Tree.tlas[place], r.Origin, r.Direction, r.Near, t.ray.Far)
		for id, ok := t.tlas.Next(); ok; id, ok = t.tlas.Next() {
			if in := &t.Instances[id]; in.home == place && in.Mesh != nil && !t.enter(in) {
				return t.best
			}
			t.tlas.Shorten(t.ray.Far)
		}
	}
	return t.best
}

// enter tries the triangles of an instance, and reports whether the search should go on.
func (t *Tracer) enter(in *Instance) bool {
	if t.Resolve != nil {
		in, t.sheared = t.Resolve(in), nil
	}
	if in == nil || t.firstOnly && in.NoCast {
		return true
	}
	if in.BLAS != nil {
		return t.cross(in.BLAS.wide(), in.ToLocal.Point(t.ray.Origin), in.ToLocal.Vector(t.ray.Direction), in)
	}
	for triangle := range len(in.Mesh.Indices) / 3 {
		if t.try(in, NameOf(in.ID, triangle)) && t.firstOnly {
			return false
		}
	}
	return true
}

// cross is enter for the triangles that a tree offers. owner is nil for the merged tree.
func (t *Tracer) cross(tree *Wide, origin, direction spatial.Vec, owner *Instance) bool {
	t.inner.Start(tree, origin, direction, t.ray.Near, t.ray.Far)
	for name, ok := t.inner.Next(); ok; name, ok = t.inner.Next() {
		in := owner
		if owner != nil {
			name = NameOf(in.ID, int(name))
		} else if in = &t.Instances[name>>32]; in.home != merged || t.firstOnly && in.NoCast {
			continue
		}
		if t.try(in, name) {
			if t.firstOnly {
				return false
			}
			t.inner.Shorten(t.ray.Far)
		}
	}
	return true
}

// try tests a triangle exactly, and reports whether it is the best hit so far.
func (t *Tracer) try(in *Instance, name uint64) bool {
	r, h := &t.ray, &t.next
	if t.sheared != in {
		t.sheared = in
		if in.inPlace {
			t.shear.aim(r.Origin, r.Direction)
		} else {
			t.shear.aim(in.ToLocal.Point(r.Origin), in.ToLocal.Vector(r.Direction))
		}
	}
	h.Instance, h.Name, h.Corners = in, name, [3]uint32(in.Mesh.Indices[3*int(uint32(name)):])
	if !t.shear.intersect(in.Mesh.Positions, h) || h.T <= r.Near || h.T > r.Far || h.T == r.Far && name < t.best.Name ||
		t.Accept != nil && !t.Accept(h) {
		return false
	}
	t.best, r.Far = *h, h.T
	return true
}
