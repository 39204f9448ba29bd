package viewer

import (
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// A lens goes between the world and the window's pixels.
type lens struct {
	camera scene.Camera
	window image.Point
}

// depth returns how far a point is along the camera's axis.
func (l *lens) depth(p mgl32.Vec3) float32 {
	return -p.Sub(l.camera.Transform.Position()).Dot(l.camera.Transform.Axis(2))
}

// pixel returns where a point in front of the camera shows.
func (l *lens) pixel(p mgl32.Vec3) mgl32.Vec2 {
	t := &l.camera.Transform
	offset, scale := p.Sub(t.Position()), float32(l.window.Y)/2/float32(l.camera.HalfHeight(float64(l.depth(p))))
	return mgl32.Vec2{
		float32(l.window.X)/2 + scale*offset.Dot(t.Axis(0)), float32(l.window.Y)/2 - scale*offset.Dot(t.Axis(1)),
	}
}

func (l *lens) ray(at mgl32.Vec2) scene.Ray {
	return l.camera.Ray(float64(at[0]), float64(at[1]), float64(l.window.X), float64(l.window.Y))
}

// point returns what shows at a pixel, at some depth.
func (l *lens) point(at mgl32.Vec2, depth float32) mgl32.Vec3 {
	r := l.ray(at)
	return r.Origin.Add(r.Direction.Mul(depth - l.camera.Near))
}

// segment returns the ends of the part of a line that is in front of the camera, if there is one.
func (l *lens) segment(from, to mgl32.Vec3) (a, b mgl32.Vec2, ok bool) {
	before, after := l.depth(from)-l.camera.Near, l.depth(to)-l.camera.Near
	if before < 0 && after < 0 {
		return a, b, false
	}
	if cut := from.Add(to.Sub(from).Mul(before / (before - after))); before < 0 {
		from = cut
	} else if after < 0 {
		to = cut
	}
	return l.pixel(from), l.pixel(to), true
}

func vec(p image.Point) mgl32.Vec2          { return mgl32.Vec2{float32(p.X), float32(p.Y)} }
func nearestPixel(v mgl32.Vec2) image.Point { return image.Pt(int(v[0]+0.5), int(v[1]+0.5)) }

func around(center image.Point, radius int) image.Rectangle {
	return image.Rectangle{center, center}.Inset(-radius)
}

func triple(v mgl32.Vec3) string { return fmt.Sprintf("[%.7g, %.7g, %.7g]", v[0], v[1], v[2]) }
