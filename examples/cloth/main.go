//go:build cgo

// Command cloth simulates a flag on the CPU, and gives the scene its vertices in each frame.
package main

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/examples/show"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	columns, rows = 31, 21
	spacing       = 0.07 // metres
	step          = 1.0 / 240
)

// A flag is a grid of particles, moved by Verlet integration. Its first column is tied to the pole.
type flag struct {
	now, before []mgl32.Vec3
	time        float64
}

func (f *flag) advance() {
	f.time += step
	for i, p := range f.now {
		if i%columns > 0 {
			gust := float32(math.Sin(7*f.time - 4*float64(p[0]) + 1.5*float64(p[1])))
			force := mgl32.Vec3{26, -9.8, 22 * gust}
			f.now[i], f.before[i] = p.Add(p.Sub(f.before[i]).Mul(0.99)).Add(force.Mul(step*step)), p
		}
	}
	for range 4 {
		for i := range f.now {
			if i%columns > 0 {
				f.keepApart(i-1, i)
			}
			if i%columns > 0 && i >= columns {
				f.keepApart(i-columns, i)
			}
		}
	}
}

func (f *flag) keepApart(a, b int) {
	gap := f.now[b].Sub(f.now[a])
	excess := gap.Mul(0.5 * (1 - spacing/gap.Len()))
	f.now[b] = f.now[b].Sub(excess)
	if a%columns > 0 {
		f.now[a] = f.now[a].Add(excess)
	}
}

func newMesh() *scene.Mesh {
	m := &scene.Mesh{Material: scene.Matte(1, 1, 1)}
	m.Material.DoubleSided = true
	stripes := [...]mgl32.Vec4{{0.7, 0.08, 0.05, 1}, {0.85, 0.8, 0.7, 1}, {0.05, 0.3, 0.4, 1}}
	for i := range uint32(columns * rows) {
		m.Positions = append(m.Positions, mgl32.Vec3{float32(i%columns) * spacing, 3 - float32(i/columns)*spacing, 0})
		m.Normals, m.Colors = append(m.Normals, mgl32.Vec3{0, 0, 1}), append(m.Colors, stripes[i/columns*3/rows])
		if i%columns > 0 && i >= columns {
			m.Indices = append(m.Indices, i-columns-1, i-1, i, i-columns-1, i, i-columns)
		}
	}
	return m
}

func main() {
	s := show.Field(mgl32.Vec3{1.5, 3.6, 6}, mgl32.Vec3{1.8, 1.4, 0})
	pole := scene.Lathe([]mgl32.Vec2{{0.04, 0}, {0.03, 3.1}, {0, 3.12}}, 16, scene.Matte(0.6, 0.6, 0.6))
	show.Must(s.Add(scene.Instance{Mesh: pole}))
	mesh := newMesh()
	cloth := show.Must(s.Add(scene.Instance{Mesh: mesh, Movable: true}))
	f := flag{now: slices.Clone(mesh.Positions), before: slices.Clone(mesh.Positions)}

	show.Main(func(c *show.Canvas) {
		for f.time < c.Time {
			f.advance()
		}
		show.Must(0, s.SetVertices(cloth, f.now, nil)) // with no normals, it works them out
		c.Draw(s, render.Frame{}, c.Bounds)
	})
}
