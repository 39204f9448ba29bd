package scene_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func (s stage) surfacesOf(h scene.Handle) []scene.Instance { return slices.Collect(s.SurfacesOf(h)) }

func TestAttachedThingsFollowAJoint(t *testing.T) {
	s, beside := newStage(figure(), scene.Actor{Animation: scene.Loop(run)}), geom.Translate(1, 0, 0)
	box, pet := must(s.Add(scene.Instance{Mesh: cube()})), must(s.AddActor(scene.Actor{Model: s.model}))
	lamp := must(s.AddLight(scene.Light{Kind: scene.Point, Intensity: 1, Transform: beside}))
	camera := must(s.AddCamera(scene.Camera{Transform: beside}))
	hat := must(s.Add(scene.Instance{Mesh: cube(), Transform: geom.Translate(1, -4, 0)}))
	check(s.Attach(hat, pet, hand))
	for _, thing := range []scene.Handle{box, pet, lamp, camera} {
		check(s.Attach(thing, s.hero, hand))
	}
	check(s.Move(box, beside))
	allAt := func(what string, want mgl64.Vec3) {
		t.Helper()
		for _, at := range []geom.Affine{
			s.surfacesOf(box)[0].Transform, s.surfacesOf(hat)[0].Transform, s.Lights()[0].Transform,
			s.Cameras()[0].Transform,
		} {
			near(t, what, wide(at.Position()), want)
		}
	}
	for frame := range 40 {
		allAt("carried", s.tipAt(float64(frame)))
	}
	check(s.SetHidden(s.hero, true))
	if s.Advance(39); !s.Bounds().Empty() || s.Lights()[0].Intensity != 0 {
		t.Error("what a hidden actor carries still shows")
	}
	check(s.SetHidden(s.hero, false))
	last := s.tipAt(39)
	allAt("shown again", last)
	if s.Attach(s.hero, pet, 0) == nil || s.Attach(pet, pet, 0) == nil || s.Attach(box, pet, 4) == nil ||
		!errors.Is(s.Attach(scene.Handle{}, pet, 0), scene.ErrStale) {
		t.Error("a bad attachment was taken")
	}
	check(s.Detach(lamp))
	check(s.Remove(s.hero))
	s.Advance(0.3)
	allAt("left behind", last)
	check(s.Remove(hat))
	other := must(s.Add(scene.Instance{Mesh: cube()})) // in the hat's row
	s.Advance(1)
	near(t, "a new instance", wide(s.surfacesOf(other)[0].Transform.Position()), mgl64.Vec3{})
	check(errors.Join(s.Attach(other, pet, hand), s.Detach(other)))
	near(t, "never carried", wide(s.surfacesOf(other)[0].Transform.Position()), mgl64.Vec3{})
}

func TestWhatAStillActorCarriesGoesOnMoving(t *testing.T) {
	s := newStage(figure(), scene.Actor{})
	pet := must(s.AddActor(scene.Actor{Model: s.model, Animation: scene.Loop(run)}))
	check(s.Attach(pet, s.hero, hand))
	for frame := range 60 {
		s.Advance(float64(frame))
		near(t, "its hand", wide(s.surfacesOf(pet)[hand].Bounds().Center()), wide(must(s.Joint(pet, hand)).Position()))
	}
}

func TestPartsAreHiddenTintedAndDressed(t *testing.T) {
	s := newStage(figure(), scene.Actor{Animation: scene.Loop(run), NoCast: true})
	arm, tip := must(s.Part(s.hero, "arm")), must(s.Part(s.hero, "hand"))
	glass := scene.Matte(0, 0, 1)
	check(errors.Join(s.SetTint(arm, vec3{1, 0, 0}), s.SetMaterial(arm, glass), s.SetHidden(tip, true)))
	glass.BaseColor[2] = 0.5 // which is not seen until it is set again
	describe := func() (text string) {
		s.Advance(0)
		for _, in := range s.surfacesOf(s.hero) {
			text += fmt.Sprint(in.Tint[0], in.Mesh.Material.BaseColor[0], in.Mesh.Material.BaseColor[2], in.NoCast, ";")
		}
		return text
	}
	if got := describe(); got != "0 1 1 true;0 1 1 true;1 0 1 true;" {
		t.Error(got)
	}
	check(errors.Join(s.SetMaterial(s.hero, nil), s.SetMaterial(tip, glass), s.SetHidden(arm, false)))
	if got := describe(); got != "0 1 1 true;0 1 1 true;1 1 1 true;1 0 0.5 true;" {
		t.Error(got)
	}
	check(s.Remove(s.hero))
	if s.surfacesOf(must(s.Add(scene.Instance{Mesh: cube()})))[0].Tint != (vec3{}) ||
		!errors.Is(s.SetTint(arm, vec3{}), scene.ErrStale) {
		t.Error("a removed actor left its tint or its parts")
	}
}

// nearest is the oracle of a ray cast. It looks at every triangle.
func nearest(s *scene.Scene, things []scene.Handle, r scene.Ray) (hit scene.Hit) {
	origin, way, least := wide(r.Origin), wide(r.Direction).Normalize(), math.Inf(1)
	for _, h := range things {
		for in := range s.SurfacesOf(h) {
			for corners := range slices.Chunk(in.Mesh.Indices, 3) {
				at := func(i int) mgl64.Vec3 { return wide(in.Transform.Point(in.Mesh.Positions[corners[i%3]])) }
				normal := at(1).Sub(at(0)).Cross(at(2).Sub(at(0))).Normalize()
				distance := at(0).Sub(origin).Dot(normal) / way.Dot(normal)
				inside := distance >= 0 && distance < least && (r.Far == 0 || distance < float64(r.Far))
				for i := range 3 {
					point := origin.Add(way.Mul(distance))
					inside = inside && at(i+1).Sub(at(i)).Cross(point.Sub(at(i))).Dot(normal) >= 0
				}
				if inside {
					least, normal = distance, normal.Mul(-math.Copysign(1, way.Dot(normal)))
					hit = scene.Hit{Handle: h, Distance: float32(distance)}
					hit.Normal = vec3{float32(normal[0]), float32(normal[1]), float32(normal[2])}
				}
			}
		}
	}
	return hit
}

func TestRayCastsMatchALoop(t *testing.T) {
	s, random := newStage(figure(), scene.Actor{Animation: scene.Loop(run)}), rand.New(rand.NewPCG(3, 4))
	point := func(size float32) vec3 {
		return vec3{random.Float32() - 0.5, random.Float32() - 0.3, random.Float32() - 0.5}.Mul(size)
	}
	somewhere := func() geom.Affine {
		return geom.Translate(point(9).Elem()).Mul(geom.Rotate(1, point(1))).Mul(geom.Scale(point(3).Elem()))
	}
	things, ball, hits := []scene.Handle{s.hero}, scene.Sphere(1, 6, scene.Matte(1, 1, 1)), 0
	things = append(things, must(s.Add(scene.Instance{
		Mesh: scene.Plane(5, 5, ball.Material), Transform: geom.Scale(1, 0, 1),
	})))
	for range 8 {
		things = append(things, must(s.Add(scene.Instance{Mesh: ball, Transform: somewhere()})),
			must(s.AddActor(scene.Actor{Model: s.model, Animation: scene.Loop(walk), Transform: somewhere()})))
	}
	for i := range 600 {
		if thing := things[2+random.IntN(len(things)-2)]; i%10 == 0 {
			check(errors.Join(s.Move(thing, somewhere()), s.SetHidden(thing, random.IntN(4) == 0)))
		} else if i%10 == 5 {
			s.Advance(float64(i) / 7)
		}
		r, among := scene.Ray{Origin: point(12), Far: float32(i % 2 * 6)}, things
		if r.Direction = point(4).Sub(r.Origin); i%5 == 0 {
			r.Direction, among = vec3{0, -2, 0}, things[1:]
			r.Ignore = func(h scene.Handle) bool { return h == s.hero }
		}
		want := nearest(s.Scene, among, r)
		got, ok := s.Cast(r)
		if ok != (want.Handle != scene.Handle{}) || got.Handle != want.Handle ||
			got.Normal.Sub(want.Normal).Len() > 0.01 {
			t.Fatalf("ray %d: got %+v, want %+v", i, got, want)
		} else if ok {
			hits++
			near(t, "the point", wide(got.Point), wide(r.Origin.Add(r.Direction.Normalize().Mul(want.Distance))))
		}
	}
	if hits < 150 {
		t.Errorf("only %d hit", hits)
	}
}

func ExampleHit() {
	var s scene.Scene
	must(s.Add(scene.Instance{Mesh: cube(), Transform: geom.Translate(0, 0, -9)}))
	box := must(s.Add(scene.Instance{Mesh: cube()}))
	camera := must(scene.Camera{Transform: geom.Translate(0, 0, 5), FOV: math.Pi / 2}.Resolved())
	hit, _ := s.Cast(camera.Ray(110, 45, 200, 100))
	fmt.Printf("%v %v %.1f\n", hit.Handle == box, s.Owner(hit.ID) == box, hit.Point)
	// Output: true true [0.8 0.4 1.0]
}
