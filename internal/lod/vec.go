package lod

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A vec is a struct because Go keeps those in registers. With mgl32's arrays, simplifying takes twice as long.
type vec struct{ x, y, z float32 }

func vecOf(v *mgl32.Vec3) vec { return vec{v[0], v[1], v[2]} }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) scale(k float32) vec { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float32   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) length() float32     { return sqrt(a.dot(a)) }
func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// unit returns zero for a vector that has no direction.
func (a vec) unit() vec {
	if square := a.dot(a); square > 0 {
		return a.scale(1 / sqrt(square))
	}
	return vec{}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func infinity() float32      { return math.Float32frombits(0x7f800000) }
