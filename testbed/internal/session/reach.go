package session

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// Reaches returns, for each light, the share of a frame's picture that lies within its range and cone. A pixel is
// shaded once for each such light. It draws a small frame of depths to find out.
func Reaches(ctx context.Context, r Renderer, s *scene.Scene, f render.Frame) ([]float64, error) {
	const longest = 96 // pixels
	side := max(f.Width, f.Height)
	f.Width, f.Height = max(f.Width*longest/side, 1), max(f.Height*longest/side, 1)
	f.View, f.Linear = render.ViewDepth, true
	if _, err := r.Draw(ctx, s, f); err != nil {
		return nil, err
	}
	depths, err := r.LinearImage()
	if err != nil {
		return nil, err
	}
	camera, lights := &s.Cameras()[f.Camera], s.Lights()
	var points []mgl32.Vec3 // of the pixels that show a surface
	for i, depth := range depths.Pix {
		if depth[0] > 0 {
			ray := camera.Ray(float64(i%f.Width)+0.5, float64(i/f.Width)+0.5, float64(f.Width), float64(f.Height))
			points = append(points, ray.Origin.Add(ray.Direction.Mul(depth[0]-camera.Near)))
		}
	}
	shares := make([]float64, len(lights))
	for k := range lights {
		l := &lights[k]
		reach, cone := s.Reach(l), float32(math.Cos(float64(l.OuterCone)))
		position, axis := l.Transform.Position(), l.Direction()
		for _, point := range points {
			offset := point.Sub(position)
			inCone := l.Kind == scene.Point || offset.Dot(axis) >= cone*offset.Len()
			if l.Intensity > 0 && (l.Kind == scene.Sun || inCone && offset.Len() < reach) {
				shares[k] += 1 / float64(len(depths.Pix))
			}
		}
	}
	return shares, nil
}
