package assets

import (
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// WhyEmpty says why a resolved camera shows nothing of the scene as of its last advance, in a picture of the given
// width over height. It returns "" if something is in view. A ground that the loader added does not count.
func (s *Stage) WhyEmpty(camera scene.Camera, aspect float32) string {
	w := s.Scene.World()
	meshes := w.Meshes
	seenBy := func(c scene.Camera) func(*geom.Box) bool {
		planes := geom.Frustum(c.Projection(aspect).Mul4(c.Transform.Mat4().Inv()))
		return func(b *geom.Box) bool { return !b.Outside(planes[:]) }
	}
	unlimited := camera
	unlimited.Near, unlimited.Far = camera.Near/1000, 0
	inView, ahead := seenBy(camera), seenBy(unlimited)
	reasons := [...]string{
		"it has no mesh that is not hidden", "all that it has is hidden or scaled to nothing",
		"all that it has is wholly transparent", "the camera looks away from all that it has",
		"all that is in view lies outside the camera's near and far distances",
	}
	reason := 0
	for id := range w.Bounds {
		if owner := s.Scene.Owner(uint32(id)); owner == s.added.ground && s.added.unasked || owner == (scene.Handle{}) {
			continue
		}
		switch b, m := &w.Bounds[id], meshes[w.Keys[id].Mesh()].Material; {
		case b.Empty():
			reason = max(reason, 1)
		case m.Alpha == scene.Blend && m.BaseColor[3] == 0 || m.Alpha == scene.Mask && m.BaseColor[3] < m.AlphaCutoff:
			reason = max(reason, 2)
		case inView(b):
			return ""
		case ahead(b):
			reason = 4
		default:
			reason = max(reason, 3)
		}
	}
	if reason == 0 && s.emptyModel != "" {
		return s.emptyModel
	}
	return fmt.Sprintf("%s: the picture is empty, since %s", s.name, reasons[reason])
}
