package geom

import "github.com/go-gl/mathgl/mgl32"

// A Plane bounds a half-space. A point p is inside where Normal·p + D >= 0.
type Plane struct {
	Normal mgl32.Vec3
	D      float32
}

// Frustum returns the left, right, bottom, top, near and far planes of an OpenGL
// view-projection matrix, with unit normals. The far plane of an infinite
// projection has a zero normal and excludes nothing.
func Frustum(clipFromWorld mgl32.Mat4) [6]Plane {
	var planes [6]Plane
	for i := range planes {
		v := clipFromWorld.Row(3).Add(clipFromWorld.Row(i / 2).Mul(float32(1 - i%2*2)))
		if length := v.Vec3().Len(); length > 0 {
			planes[i] = Plane{v.Vec3().Mul(1 / length), v[3] / length}
		}
	}
	return planes
}
