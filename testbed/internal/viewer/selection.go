//go:build cgo

package viewer

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// A selection is the mesh instance that was last clicked.
type selection struct {
	scene *scene.Scene // that it is in, or nil
	id    uint32
}

func (s *selection) pick(in *scene.Scene, view lens, at image.Point) {
	hit, ok := in.Cast(view.ray(vec(at).Add(mgl32.Vec2{0.5, 0.5})))
	*s = (selection{})
	if ok {
		*s = selection{in, hit.ID}
	}
}

// follow lets go of a scene that is no longer on show.
func (s *selection) follow(shown *scene.Scene) {
	if s.scene != shown {
		*s = selection{}
	}
}

// describe gives its name, its triangles and the maps that it casts into. It is empty if there is none.
func (s *selection) describe(stage *assets.Stage, maps []shadow.View) string {
	in := stage.Scene
	if s.scene != in {
		return ""
	}
	w := in.World()
	meshes := w.Meshes
	mesh := meshes[w.Keys[s.id].Mesh()]
	names := []string{stage.NameOf(in.Owner(s.id)), "", cmp.Or(mesh.Name, mesh.Material.Name)}
	if node, nodes := w.Node(s.id); node >= 0 {
		names[1] = nodes[node].Name
	}
	names = slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
	name := cmp.Or(strings.Join(names, ": "), fmt.Sprint("instance ", s.id))
	text := fmt.Sprintf("%s\n%d triangles\n", name, len(mesh.Indices)/3)
	if w.Keys[s.id]&world.NoCast != 0 {
		return text + "casts no shadow"
	}
	listed, count, last := "", 0, -1
	for i := range maps {
		v := &maps[i]
		if box := &w.Bounds[s.id]; box.Empty() || box.Outside(v.Casters) || v.Light >= len(in.Lights()) {
			continue // the maps may be those of the scene before a reload
		}
		if l := &in.Lights()[v.Light]; v.Light != last {
			listed += "\n" + lightName(v.Light, l) + ": " + mapName(v, l)
		} else {
			listed += ", " + mapName(v, l)
		}
		count, last = count+1, v.Light
	}
	return text + fmt.Sprintf("casts into %d of %d maps", count, len(maps)) + listed
}

func mapName(v *shadow.View, l *scene.Light) string {
	switch {
	case l.Kind == scene.Sun && v.Slot == shadow.OuterSlot:
		return "outer map"
	case l.Kind == scene.Sun:
		return fmt.Sprint("cascade ", v.Slot)
	case v.Slot == shadow.InsetSlot:
		return "inset"
	}
	axis := mgl32.Vec3{float32(v.Axes[2][0]), float32(v.Axes[2][1]), float32(v.Axes[2][2])}
	if l.Kind == scene.Spot && v.Slot == 0 && axis.Dot(l.Direction()) > 0.9999 {
		return "cone"
	}
	return strings.Fields("+X -X +Y -Y +Z -Z")[v.Slot]
}

// drawOutline draws the edges of its box.
func (s *selection) drawOutline(u *ui.UI, in *scene.Scene, view lens) {
	if s.scene != in {
		return
	}
	w := in.World()
	box := &w.Bounds[s.id]
	for edge := 0; edge < 24 && !box.Empty(); edge++ {
		if i, bit := edge/3, 1<<(edge%3); i&bit == 0 {
			if from, to, ok := view.segment(box.Corner(i), box.Corner(i|bit)); ok {
				u.Line(from, to, ui.Accent)
			}
		}
	}
}
