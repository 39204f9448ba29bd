//go:build cgo

package viewer

import (
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
)

// describeChoice gives an object's name, and then what describeCasting does.
func describeChoice(e *editor.Editor, maps []shadow.View) string {
	id, ok := e.Object()
	if !ok {
		return ""
	}
	return e.Name(editor.Choice{Kind: editor.Object, Number: int(id)}) + "\n" + describeCasting(e, maps)
}

// describeCasting gives the chosen object's triangles and the maps that it casts into. It is empty if there is none.
func describeCasting(e *editor.Editor, maps []shadow.View) string {
	id, ok := e.Object()
	if !ok {
		return ""
	}
	in := e.Stage.Scene
	w := in.World()
	text := fmt.Sprintf("%d triangles\n", len(w.Meshes[w.Keys[id].Mesh()].Indices)/3)
	if w.Keys[id]&world.NoCast != 0 {
		return text + "casts no shadow"
	}
	listed, count, last := "", 0, -1
	for i := range maps {
		v := &maps[i]
		if box := &w.Bounds[id]; box.Empty() || box.Outside(v.Casters) || v.Light >= len(in.Lights()) {
			continue // the maps may be those of the scene before a reload
		}
		if l := &in.Lights()[v.Light]; v.Light != last {
			listed += "\n" + editor.LightName(v.Light, l) + ": " + mapName(v, l)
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
