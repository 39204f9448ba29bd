package scenefile

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/spline"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// A mover makes the motion of a thing that would otherwise stand still, or nil. phase is added to the file's.
type mover func(still geom.Affine, phase float64) scene.Motion

// motion reads the motion table of a camera, light, model or shape.
func motion(owner table) mover {
	if !owner.has("motion") {
		return func(geom.Affine, float64) scene.Motion { return nil }
	}
	t := owner.table("motion").allow("type period phase axis center angle points face")
	t.require("type")
	kind := motionType(owner)
	period := t.number("period", 10, between(1e-6, maxNumber))
	start := t.number("phase", 0, anything())
	var at func(still *geom.Affine, turn float64) geom.Affine
	if kind == "path" {
		owner.forbid("beside a path, whose points take its place", "position")
		at = path(t, owner.name == "model." || owner.name == "shape.")
	} else {
		at = rotation(t, kind)
	}
	return func(still geom.Affine, phase float64) scene.Motion {
		return func(time float64) geom.Affine { return at(&still, math.Mod(time/period+start+phase, 1)) }
	}
}

// motionType returns "" for a thing that has no motion.
func motionType(owner table) string {
	return owner.table("motion").choice("type", "orbit", "spin", "swing", "path")
}

func onPath(owner table) bool { return motionType(owner) == "path" }

func rotation(t table, kind string) func(*geom.Affine, float64) geom.Affine {
	t.forbid("to a motion of type "+kind, map[string][]string{
		"orbit": {"points", "face", "angle"}, "spin": {"points", "face", "angle", "center"},
		"swing": {"points", "face"},
	}[kind]...)
	axis := t.direction("axis", mgl32.Vec3{0, 1, 0})
	center := t.vector("center", mgl32.Vec3{})
	reach := t.radians("angle", 30, anything())
	onItself := kind != "orbit" && !t.has("center")
	return func(still *geom.Affine, turn float64) geom.Affine {
		angle, pivot := float32(2*math.Pi*turn), center
		if kind == "swing" {
			angle = reach * float32(math.Sin(2*math.Pi*turn))
		}
		if onItself {
			pivot = still.Position()
		}
		return geom.Translate(pivot.Elem()).Mul(geom.Rotate(angle, axis)).
			Mul(geom.Translate(pivot.Mul(-1).Elem()).Mul(*still))
	}
}

// path runs through the points, which take the place of the position.
// A model's front is +Z, and a camera's or light's -Z.
func path(t table, frontIsZ bool) func(*geom.Affine, float64) geom.Affine {
	t.forbid("to a path", "axis", "center", "angle")
	points := []mgl32.Vec3{{}}
	if v := t.fields["points"]; v == nil || len(v.items) < 2 {
		t.fail("points", "must list at least two positions, as in [[0, 0, 0], [1, 0, 0]]")
	} else {
		points = nil
		for _, item := range v.items {
			points = append(points, t.vectorIn("points", item, anything()))
		}
	}
	face := t.flag("face", false)
	return func(still *geom.Affine, turn float64) geom.Affine {
		place, heading := spline.Loop(points, turn)
		local := *still
		if face && frontIsZ {
			local = geom.LookAt(mgl32.Vec3{}, heading.Mul(-1)).Mul(local)
		} else if face {
			local = geom.LookAt(mgl32.Vec3{}, heading)
		}
		return geom.Translate(place.Elem()).Mul(local)
	}
}
