package visibility

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

func (s *strip) drawMesh(c *clusters, toWorld *geom.Affine, box *extent) {
	relative := *toWorld
	for row := range 3 {
		relative[4*row+3] -= s.eye[4*row+3]
	}
	toView := s.view.Mul(relative)
	switch {
	case c.mesh.Material.DoubleSided:
		s.facing = 0
	case toWorld.Mirrors():
		s.facing = -1
	default:
		s.facing = 1
	}
	if c.shape != nil {
		s.drawShape(c, &toView, box)
	} else {
		s.drawRun(c, &toView, len(c.levels)-1, 0)
	}
}

// drawRun draws up to fanOut clusters of a level, from the first on. Level -1 is the triangles.
func (s *strip) drawRun(c *clusters, toView *geom.Affine, level, first int) {
	if level < 0 {
		s.drawTriangles(c.mesh.Positions, c.indices[3*first:3*min(first+fanOut, c.triangles)], toView)
		return
	}
	boxes := c.levels[level]
	for i := first; i < min(first+fanOut, len(boxes)); i++ {
		switch e := measure(toView, &boxes[i], 0, 0, 0); {
		case s.outside(&e):
		case s.small(&e):
			s.splat(&e, thingFill)
		default:
			s.drawRun(c, toView, level-1, i*fanOut)
		}
	}
}

func (s *strip) drawTriangles(positions []mgl32.Vec3, indices []uint32, m *geom.Affine) {
	for ; len(indices) >= 3; indices = indices[3:] {
		var corners [3]corner
		for k := range corners {
			p := &positions[indices[k]]
			z := m[8]*p[0] + m[9]*p[1] + m[10]*p[2] + m[11]
			corners[k] = corner{m[0]*p[0] + m[1]*p[1] + m[2]*p[2] + m[3], m[4]*p[0] + m[5]*p[1] + m[6]*p[2] + m[7],
				s.w(z), z}
		}
		s.drawTriangle(&corners)
	}
}

type corner struct{ x, y, w, z float32 }

// A linear is the function a x + b y + c of a place in the buffer.
type linear struct{ a, b, c float64 }

func (f linear) at(x, y float64) float64 { return f.a*x + f.b*y + f.c }
func (f linear) scale(k float64) linear  { return linear{f.a * k, f.b * k, f.c * k} }
func (f linear) add(g linear) linear     { return linear{f.a + g.a, f.b + g.b, f.c + g.c} }

// edge is the cross product of two corners, which is 0 along the line through them.
func edge(p, q *corner) linear {
	px, py, pw, qx, qy, qw := float64(p.x), float64(p.y), float64(p.w), float64(q.x), float64(q.y), float64(q.w)
	return linear{py*qw - pw*qy, pw*qx - px*qw, px*qy - py*qx}
}

// drawTriangle works in homogeneous coordinates, so a triangle that reaches behind the camera needs no
// clipping. Divided by their determinant, the three edge functions are the corners' weights over depth.
func (s *strip) drawTriangle(v *[3]corner) {
	if s.rejects(v) {
		return
	}
	edges := [3]linear{edge(&v[1], &v[2])}
	determinant := edges[0].a*float64(v[0].x) + edges[0].b*float64(v[0].y) + edges[0].c*float64(v[0].w)
	if determinant == 0 || determinant*s.facing < 0 {
		return
	}
	r, closest := s.rectangle(v), cpu.Min(cpu.Min(v[0].z, v[1].z), v[2].z)
	left, right := centres(r.x0-0.5, r.x1+0.5, coarseColumns, s.left, s.left+coarseStripWidth)
	bottom, top := centres(r.y0, r.y1, coarseRows, 0, coarseRows)
	if bottom >= top && closest >= s.nearest {
		return
	}
	edges[1], edges[2] = edge(&v[2], &v[0]), edge(&v[0], &v[1])
	var nearness linear
	for k := range edges {
		edges[k] = edges[k].scale(1 / determinant)
		if s.perspective {
			nearness = nearness.add(edges[k])
		} else {
			nearness = nearness.add(edges[k].scale(float64(s.far - v[k].z)))
		}
	}
	if closest < s.nearest {
		s.approach(closest, nearness, r)
	}
	var steps [3]float64 // the columns over which each edge function falls by 1
	for k := range edges {
		steps[k] = -1 / edges[k].a
	}
	for row := bottom; row < top; row++ {
		x, y := float64(left)-(coarseColumns-1)/2.0+float64(Stagger(row)), float64(row)-(coarseRows-1)/2.0
		first, last := 0.0, float64(right-left-1) // the part of the row that is inside all three
		for k := range edges {
			switch e := edges[k].at(x, y); {
			case edges[k].a > 0:
				first = cpu.Max(first, e*steps[k])
			case edges[k].a < 0:
				last = cpu.Min(last, e*steps[k])
			case e < 0:
				last = -1
			}
		}
		if !(first <= last) {
			continue
		}
		from := int(first)
		if float64(from) < first {
			from++
		}
		s.span(row, left+from, left+int(last)+1, nearness.at(x+float64(from), y), nearness.a)
	}
}

// span draws some columns of a row, whose nearness grows by a step from each to the next.
func (s *strip) span(row, first, end int, nearness, step float64) {
	cells, kind, stride := &s.cells[row], s.kind, 1
	if s.sparse {
		skip := (first + row) & 1
		first, nearness, step, stride = first+skip, nearness+step*float64(skip), 2*step, 2
	}
	for column := first; column < end; column, nearness = column+stride, nearness+step {
		if cell := &cells[uint(column)%coarseStripWidth]; nearness > s.least && nearness < s.most {
			*cell = max(*cell, newKey(float32(nearness), kind))
		}
	}
}

// rejects reports whether all three corners are beyond one side of the strip.
func (s *strip) rejects(v *[3]corner) bool {
	x0 := float32(s.left - coarseColumns/2)
	x1 := x0 + coarseStripWidth
	a, b, c := &v[0], &v[1], &v[2]
	const y = coarseRows / 2
	return a.x < x0*a.w && b.x < x0*b.w && c.x < x0*c.w || a.x > x1*a.w && b.x > x1*b.w && c.x > x1*c.w ||
		a.y < -y*a.w && b.y < -y*b.w && c.y < -y*c.w || a.y > y*a.w && b.y > y*b.w && c.y > y*c.w ||
		a.z < s.near && b.z < s.near && c.z < s.near
}

// A rectangle is part of the buffer, measured from its middle.
type rectangle struct{ x0, x1, y0, y1 float32 }

// rectangle returns the part of the strip that a triangle may cover.
func (s *strip) rectangle(v *[3]corner) rectangle {
	x0 := float32(s.left - coarseColumns/2)
	whole := rectangle{x0, x0 + coarseStripWidth, -coarseRows / 2, coarseRows / 2}
	r := rectangle{whole.x1, whole.x0, whole.y1, whole.y0}
	for k := range v {
		if !(v[k].w > 0) {
			return whole
		}
		x, y := v[k].x/v[k].w, v[k].y/v[k].w
		r = rectangle{cpu.Min(r.x0, x), cpu.Max(r.x1, x), cpu.Min(r.y0, y), cpu.Max(r.y1, y)}
	}
	return rectangle{cpu.Max(r.x0, whole.x0), cpu.Min(r.x1, whole.x1), cpu.Max(r.y0, whole.y0),
		cpu.Min(r.y1, whole.y1)}
}

// approach lowers the nearest depth for a triangle. No point of it is nearer than its closest corner, nor
// than its plane comes at a corner of its rectangle. The second is what counts for a floor under the camera.
func (s *strip) approach(closest float32, nearness linear, r rectangle) {
	most := nearness.c + math.Max(nearness.a*float64(r.x0), nearness.a*float64(r.x1)) +
		math.Max(nearness.b*float64(r.y0), nearness.b*float64(r.y1))
	if most > 0 {
		s.nearest = cpu.Min(s.nearest, cpu.Max(closest, s.nearness(float32(most))))
	}
}
