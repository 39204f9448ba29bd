package visibility

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/scene"
)

// leastCells is the width under which a face hides too little to be worth painting.
const leastCells = 3

// An object is the instance whose faces are being painted.
type object struct {
	toWorld   geom.Affine
	positions []mgl32.Vec3
	twoSided  bool
	toView    [3][4]float64
	// cofactors takes a normal to the view, and determinant is that of toView.
	cofactors   [3][3]float64
	determinant float64
	cells       float32 // that a unit of the mesh spans at most, at depth 1
	rounding    float64 // units of the mesh by which the GPU may misplace any vertex
}

// Full reports whether the painter has done as much as it will.
func (p *OccluderRasterizer) Full() bool { return p.work > mostEdges }

// Hides is [Buffer.Hides] for the strip alone, as it is painted so far.
func (p *OccluderRasterizer) Hides(box *geom.Box) bool {
	return p.hides(box, p.left, p.left+stripWidth)
}

// Place says which opaque mesh the next faces are of, and where it is. It reports false if it cannot hide anything.
func (p *OccluderRasterizer) Place(m *scene.Mesh, toWorld *geom.Affine) bool {
	o := &p.object
	o.positions, o.twoSided = m.Positions, m.Material.DoubleSided
	if *toWorld != o.toWorld {
		o.toWorld, p.owners = *toWorld, p.owners+1
		p.transform()
	}
	return math.Abs(o.determinant) > 0
}

func (p *OccluderRasterizer) transform() {
	o := &p.object
	o.toView = [3][4]float64{}
	for i, axis := range p.axes {
		for k, share := range axis {
			for column := range 3 {
				o.toView[i][column] += float64(share) * float64(o.toWorld[4*k+column])
			}
			o.toView[i][3] += float64(share) * (float64(o.toWorld[4*k+3]) - float64(p.eye[k]))
		}
	}
	for i := range o.cofactors {
		u, v := &o.toView[(i+1)%3], &o.toView[(i+2)%3]
		o.cofactors[i] = [3]float64{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
	}
	first := &o.toView[0]
	o.determinant = first[0]*o.cofactors[0][0] + first[1]*o.cofactors[0][1] + first[2]*o.cofactors[0][2]
	x, y, z := o.toWorld.Axis(0).Len(), o.toWorld.Axis(1).Len(), o.toWorld.Axis(2).Len()
	o.cells = max(x, y, z) * max(p.axes[0].Len(), p.axes[1].Len())
	o.rounding = float64(roundingShare * o.toWorld.Position().Sub(p.eye).Len() / min(x, y, z))
}

func (o *object) view(v mgl32.Vec3) point {
	m, x, y, z := &o.toView, float64(v[0]), float64(v[1]), float64(v[2])
	return point{
		m[0][0]*x + m[0][1]*y + m[0][2]*z + m[0][3], m[1][0]*x + m[1][1]*y + m[1][2]*z + m[1][3],
		m[2][0]*x + m[2][1]*y + m[2][2]*z + m[2][3],
	}
}

// Worth reports whether a face of some width, within a box of the mesh, could hide anything more in the strip.
func (p *OccluderRasterizer) Worth(local *geom.Box, width float32) bool {
	var box geom.Box
	p.object.toWorld.Box(&box, local)
	var depth, half float32
	for k, a := range p.axes[2] {
		size := (box.Max[k] - box.Min[k]) / 2
		depth, half = depth+a*(box.Min[k]-p.eye[k]+size), half+mgl32.Abs(a)*size
	}
	return !p.Full() && depth+half > p.near &&
		width*p.object.cells > leastCells*(p.divisor[0]*(depth-half)+p.divisor[1]) && !p.Hides(&box)
}

// PaintFaces paints those of a prepared mesh, the nearest first.
func (p *OccluderRasterizer) PaintFaces(f *lod.Faces) {
	if len(f.Nodes) > 0 {
		p.paintNode(f, 1)
	}
}

func (p *OccluderRasterizer) paintNode(f *lod.Faces, node int) {
	if !p.Worth(&f.Nodes[node].Bounds, f.Nodes[node].Width) {
		return
	}
	if first := 2 * node; first < len(f.Nodes) {
		if p.object.view(f.Nodes[first+1].Bounds.Center()).z < p.object.view(f.Nodes[first].Bounds.Center()).z {
			first++
		}
		p.paintNode(f, first)
		p.paintNode(f, first^1)
		return
	}
	leaf := f.Leaf(node)
	for i := range leaf {
		face := &leaf[i]
		n := face.Plane.Normal
		far, push, shows := p.backPlane([3]float64{float64(n[0]), float64(n[1]), float64(n[2])},
			float64(face.Plane.D), float64(face.Thickness))
		if !shows || !p.Worth(&face.Bounds, face.Width) {
			continue
		}
		p.beginFace()
		for _, ends := range f.Edges[face.Edges.First:][:face.Edges.Count] {
			p.addEdge(p.object.view(p.object.positions[ends[0]]), p.object.view(p.object.positions[ends[1]]))
		}
		p.endFace(far, p.floor(push))
	}
}

// PaintTriangles paints some of a mesh that has no list of faces.
func (p *OccluderRasterizer) PaintTriangles(indices []uint32) {
	for ; len(indices) >= 3; indices = indices[3:] {
		box := geom.EmptyBox()
		var corners [3][3]float64
		for i, index := range indices[:3] {
			v := p.object.positions[index]
			box.AddPoint(v)
			corners[i] = [3]float64{float64(v[0]), float64(v[1]), float64(v[2])}
		}
		a, b, c := &corners[0], &corners[1], &corners[2]
		var n [3]float64
		for k := range n {
			u, v := (k+1)%3, (k+2)%3
			n[k] = (b[u]-a[u])*(c[v]-a[v]) - (b[v]-a[v])*(c[u]-a[u])
		}
		twice := math.Sqrt(n[0]*n[0] + n[1]*n[1] + n[2]*n[2]) // the area
		n = [3]float64{n[0] / twice, n[1] / twice, n[2] / twice}
		thickness := 2 * roundingShare * float64(box.Min.Len()+box.Max.Len())
		far, push, shows := p.backPlane(n, -n[0]*a[0]-n[1]*a[1]-n[2]*a[2], thickness)
		if !shows || !p.Worth(&box, float32(math.Sqrt(twice/2))) {
			continue
		}
		p.beginFace()
		for i := range 3 {
			p.addEdge(p.object.view(p.object.positions[indices[i]]),
				p.object.view(p.object.positions[indices[(i+1)%3]]))
		}
		p.endFace(far, p.floor(push))
	}
}

// backPlane takes the plane n·v + d = 0 of the mesh to the buffer, moved away from the camera by a thickness. It
// also returns the most depth that the thickness could make, and whether the camera sees a side that is drawn.
func (p *OccluderRasterizer) backPlane(n [3]float64, d, thickness float64) (far plane, push float64, shows bool) {
	o := &p.object
	thickness += o.rounding
	var normal [3]float64 // in the view, where the plane is normal·v + d = 0 with the same scale
	for i, c := range &o.cofactors {
		normal[i] = (c[0]*n[0] + c[1]*n[1] + c[2]*n[2]) / o.determinant
		d -= normal[i] * o.toView[i][3]
	}
	// Under perspective d is the eye's height over the plane. Otherwise the eye is at a depth of minus infinity.
	side, clear := d, math.Abs(d) > 4*thickness
	if !p.perspective {
		side, clear = -normal[2], math.Abs(normal[2]) > 0
	}
	if !clear || side < 0 && !o.twoSided {
		return far, 0, false
	}
	d += math.Copysign(thickness, side)
	depth := &o.toView[2]
	push = thickness * (math.Abs(depth[0]) + math.Abs(depth[1]) + math.Abs(depth[2]))
	if p.perspective { // a point at x, y is depth × (x, y, 1)
		return plane{-normal[0] / d, -normal[1] / d, -normal[2] / d}, push, true
	}
	return plane{normal[0] / normal[2], normal[1] / normal[2], float64(p.far) + d/normal[2]}, push, true
}

// floor returns the nearness of the face's farthest corner, pushed back by some depth.
func (p *OccluderRasterizer) floor(push float64) float64 {
	if p.perspective {
		return 1 / (1/p.least + 2*push)
	}
	return cpu.Max(p.least-2*push, 0)
}
