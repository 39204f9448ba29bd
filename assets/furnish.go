package assets

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// groundSpan is the side of an added ground, in diagonals of the scene. Its edge is out of a framed picture.
const groundSpan = 24

// furnishings are what a scene has that its files do not list.
type furnishings struct {
	camera, sun, skySun, ground scene.Handle
	unasked                     bool // the file has no [ground]
	groundAs                    groundPlan
}

type groundPlan struct {
	side     float32
	center   mgl32.Vec3
	material scene.Material
}

func addedSun() scene.Light {
	return scene.Light{
		Name: "sun", Transform: geom.LookAt(mgl32.Vec3{}, mgl32.Vec3{0.75, -1, -0.8}), Color: mgl32.Vec3{1, 0.96, 0.9},
		Intensity: 3,
	}
}

// furnish adds what a scene needs in order to be seen. If it has run before, it first takes away what it added, but
// keeps a ground that comes out the same, since light has been bounced off that.
func (s *Stage) furnish(ctx context.Context, ground *scenefile.Ground) (err error) {
	for _, h := range []*scene.Handle{&s.added.camera, &s.added.sun, &s.added.skySun} {
		_ = s.Scene.Remove(*h) // there may be none
		*h = scene.Handle{}
	}
	s.Scene.Advance(0)
	restore := s.overlookGround()
	defer restore()
	s.expose() // before a ground widens the scene
	asked := ground != nil
	needsCamera := !s.options.Bare && len(s.Scene.Cameras()) == 0
	unlit := !s.options.Bare && len(s.Scene.Lights()) == 0
	needsLight := unlit && s.sky.Path == ""
	// A scene file that is lit by its panorama is as its author wants it, but a bare model needs something to stand on.
	needsGround := ground == nil && (needsLight || unlit && s.isOneModel())
	if !needsCamera && !needsLight && !needsGround && ground == nil {
		restore()
		return s.layGround(groundPlan{})
	}
	shown, all := s.measure(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if needsCamera {
		s.Notes = append(s.Notes, s.name+" has no camera, so one frames it")
		s.added.camera, err = s.Scene.AddCamera(frame(shown, s.options.Aspect))
	}
	if needsGround {
		// It lies a hair below, so as not to fight with a floor of the model's own.
		ground = &scenefile.Ground{Height: all.Min[1] - shown.Size().Len()/4000, Material: scene.Matte(0.38, 0.35, 0.3)}
	}
	switch {
	case needsLight && needsGround:
		s.Notes = append(s.Notes, s.name+" has no light, so it gets a sun and a ground")
	case needsLight:
		s.Notes = append(s.Notes, s.name+" has no light, so it gets a sun")
	case needsGround:
		s.Notes = append(s.Notes, s.name+" has no light, so it gets a ground for the sky to cast its shadow on")
	}
	if needsLight && err == nil {
		s.added.sun, err = s.Scene.AddLight(addedSun())
	}
	var plan groundPlan
	if ground != nil {
		if plan = (groundPlan{side: ground.Size, material: *ground.Material}); plan.side == 0 {
			plan.side, plan.center = max(groundSpan*shown.Size().Len(), all.Size().Len()), all.Center()
		}
		plan.center[1], s.added.unasked = ground.Height, !asked
	}
	restore()
	err = cmp.Or(err, s.layGround(plan))
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	s.Scene.Advance(0)
	s.expose()
	return nil
}

// overlookGround empties the ground's bounds until the function is called, so that the scene is measured without it.
func (s *Stage) overlookGround() (restore func()) {
	w := s.Scene.World()
	for id := range s.Scene.IDs(s.added.ground) {
		bounds := w.Bounds[id]
		w.Bounds[id] = geom.EmptyBox()
		return sync.OnceFunc(func() { w.Bounds[id] = bounds })
	}
	return func() {}
}

// layGround makes the ground as planned. A plan with no side is for none.
func (s *Stage) layGround(plan groundPlan) (err error) {
	if plan == s.added.groundAs {
		return nil
	}
	_ = s.Scene.Remove(s.added.ground) // there may be none
	if s.added.ground, s.added.groundAs = (scene.Handle{}), plan; plan.side > 0 {
		s.added.ground, err = s.Scene.Add(scene.Instance{
			Mesh: scene.Plane(plan.side, plan.side, &plan.material), Transform: geom.Translate(plan.center.Elem()),
		})
	}
	return err
}

// expose sets the exposure, unless it has been set or nothing shines yet.
func (s *Stage) expose() {
	switch {
	case s.Scene.Exposure != 0 || s.Scene.NominalExposure != 0:
	case s.options.TrueUnits:
		s.Scene.NominalExposure = s.Scene.AutoExposure()
	default:
		s.Scene.Exposure, s.Scene.Metered = s.Scene.AutoExposure(), true
	}
}

// measure returns the bounds of the scene through its clips, and of the part worth looking at. Moments at
// which things have gone far, as in an explosion, are left out, or those would be specks at all the others.
func (s *Stage) measure(ctx context.Context) (shown, all geom.Box) {
	const moments, fewActors, far = 6, 64, 4
	var length float64
	var size float32                                                   // of the first moment, or of the largest thing
	for i := 0; i < len(s.actors) && len(s.actors) <= fewActors; i++ { // many copies show every phase at once
		length = max(length, duration(s.actors[i].Model, s.actors[i].Animation.Cues[0].Clip))
	}
	shown, all = geom.EmptyBox(), geom.EmptyBox()
	for i := 0; i == 0 || i < moments && length > 0; i++ {
		s.Scene.Advance(length * float64(i) / moments)
		boxes := surfaceBoxes(ctx, s.Scene)
		part, whole := spatial.FindSubject(boxes, 0)
		for k := range boxes {
			if part.Contains(&boxes[k]) {
				size = max(size, boxes[k].Size().Len())
			}
		}
		if shown.Empty() && !part.Empty() {
			size = part.Size().Len()
		}
		if part.Add(&shown); !part.Empty() && part.Size().Len() <= far*size {
			shown = part
			all.Add(&whole)
		}
	}
	if all.Empty() {
		all = geom.Box{Min: mgl32.Vec3{-0.5, 0, -0.5}, Max: mgl32.Vec3{0.5, 1, 0.5}}
		shown = all
	}
	return shown, all
}
