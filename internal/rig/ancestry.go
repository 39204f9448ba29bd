package rig

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
)

// mostAncestors is how many still ancestors a rig repeats as they are. Two joints stand in for a longer chain,
// which many rigs may hang from.
const mostAncestors = 4

// restMatrices returns where each node is in the model, at rest.
func (b *modelBuilder) restMatrices() []mgl64.Mat4 {
	matrices := make([]mgl64.Mat4, len(b.Nodes))
	for _, i := range b.order {
		n := &b.Nodes[i]
		for k, v := range restMatrix(n).Mat4() {
			matrices[i][k] = float64(v)
		}
		if n.Parent != anim.NoParent {
			matrices[i] = matrices[n.Parent].Mul4(matrices[i])
		}
	}
	return matrices
}

// factor writes any affine transform as the product of two that do not shear. It is the singular value
// decomposition, by Hestenes's method: turn pairs of columns until all three are at right angles. They are then the
// scaled axes of the outer transform, and the inner one undoes the turns.
func factor(m mgl64.Mat4) (outer, inner anim.Transform) {
	const sweeps = 8 // each squares the error
	a, turns := m.Mat3(), mgl64.Ident3()
	for step := range 3 * sweeps {
		i, j := step%3, (step+1)%3
		p, q := a.Col(i), a.Col(j)
		if dot := p.Dot(q); dot != 0 {
			sin, cos := math.Sincos(math.Atan(2*dot/(p.Dot(p)-q.Dot(q))) / 2)
			turn := mgl64.Ident3()
			turn[4*i], turn[3*i+j], turn[3*j+i], turn[4*j] = cos, sin, -sin, cos
			a, turns = a.Mul3(turn), turns.Mul3(turn)
		}
	}
	// The longest two columns give the axes, so that one which is scaled to nothing does no harm.
	least := 0
	for i := range 3 {
		if a.Col(i).Len() < a.Col(least).Len() {
			least = i
		}
	}
	axes, i, j := mgl64.Ident3(), (least+1)%3, (least+2)%3
	if p, q := a.Col(i), a.Col(j); p.Len()*q.Len() > 0 {
		axes.SetCol(i, p.Normalize())
		axes.SetCol(j, q.Normalize())
		axes.SetCol(least, p.Cross(q).Normalize())
	}
	rotation := func(axes mgl64.Mat3) mgl32.Quat {
		q := mgl64.Mat4ToQuat(axes.Mat4()).Normalize()
		return mgl32.Quat{W: float32(q.W), V: mgl32.Vec3{float32(q.V[0]), float32(q.V[1]), float32(q.V[2])}}
	}
	outer, inner = anim.At(float32(m[12]), float32(m[13]), float32(m[14])), anim.At(0, 0, 0)
	outer.Rotation, inner.Rotation = rotation(axes), rotation(turns.Transpose())
	for k := range 3 {
		outer.Scale[k] = float32(a.Col(k).Dot(axes.Col(k)))
	}
	return outer, inner
}
