package shadow_test

import (
	"fmt"
	"image"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

func Example() {
	var s scene.Scene
	_, err := s.AddLight(scene.Light{Kind: scene.Point, Transform: geom.Translate(0, 3, -8), Intensity: 20, Range: 5})
	if err != nil {
		log.Fatal(err)
	}
	s.Advance(0)
	camera := scene.Camera{Transform: geom.Translate(0, 1, 0)}
	bounds := geom.Box{Min: mgl32.Vec3{-20, 0, -20}, Max: mgl32.Vec3{20, 2, 20}}
	var plan shadow.Plan
	if err := plan.Update(&s, camera, bounds, shadow.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(plan.Views), "faces of", plan.Views[0].Tile.Size, "texels") // nothing is above the lamp
	// Output: 5 faces of 1024 texels
}

type vec3 = mgl32.Vec3

func lit(t rapid.TB, lights ...scene.Light) *scene.Scene {
	t.Helper()
	s := &scene.Scene{}
	for _, l := range lights {
		if _, err := s.AddLight(l); err != nil {
			t.Fatal(err)
		}
	}
	s.Advance(0)
	return s
}

func resolved(t rapid.TB, c scene.Camera) *scene.Camera {
	t.Helper()
	c, err := c.Resolved()
	if err != nil {
		t.Fatal(err)
	}
	return &c
}

func update(t rapid.TB, plan *shadow.Plan, s *scene.Scene, c scene.Camera, bounds geom.Box, o shadow.Options) {
	t.Helper()
	if err := plan.Update(s, c, bounds, o); err != nil {
		t.Fatal(err)
	}
}

func sun(from vec3) scene.Light {
	return scene.Light{Intensity: 1, Transform: geom.LookAt(from, vec3{})}
}

func field(half, height float32) geom.Box {
	return geom.Box{Min: vec3{-half, 0, -half}, Max: vec3{half, height, half}}
}

// texel returns where a point lands in a view's tile.
func texel(v *shadow.View, p vec3) (x, y float64) {
	rows, half := v.Rows(p), float64(v.Tile.Size)/2
	rows[0][3], rows[1][3] = rows[0][3]-v.Center[0]*rows[2][3], rows[1][3]-v.Center[1]*rows[2][3]
	if v.Perspective {
		half /= rows[2][3]
	}
	return float64(v.Tile.Size)/2 + half*rows[0][3]/v.HalfSize[0], float64(v.Tile.Size)/2 +
		half*rows[1][3]/v.HalfSize[1]
}

func TestTexelSizeSeldomChangesInASlowTurn(t *testing.T) {
	const frames = 1440 // a quarter of a degree each
	for _, c := range []struct {
		bounds     geom.Box
		eye        vec3
		pitch, far float32
	}{
		{field(300, 40), vec3{0, 2, 0}, -0.1, 320}, {field(20, 3), vec3{4, 5, 7}, -0.6, 50},
		{field(90, 30), vec3{0, 40, 60}, -0.5, 200}, {field(100, 20), vec3{17, 5, 17}, -0.15, 0},
	} {
		s, changes := lit(t, sun(vec3{1, 0.8, 0.3})), 0
		var plan shadow.Plan
		var before [shadow.Cascades][2]float64
		for frame := range frames {
			view := geom.Translate(c.eye.Elem()).Mul(geom.Rotate(float32(frame)*2*math.Pi/frames, vec3{0, 1, 0})).
				Mul(geom.Rotate(c.pitch, vec3{1, 0, 0}))
			update(t, &plan, s, scene.Camera{Transform: view, Far: c.far}, c.bounds, shadow.Options{})
			var now [shadow.Cascades][2]float64
			for _, v := range plan.Views {
				now[v.Slot] = v.HalfSize
			}
			if frame > 0 && now != before {
				changes++
			}
			before = now
		}
		t.Logf("%.1f%% of frames from %v", 100*float64(changes)/frames, c.eye)
		if changes*20 >= frames {
			t.Errorf("some texel size changed in %d of %d frames from %v", changes, frames, c.eye)
		}
	}
}

func TestCascadesMoveByWholeTexels(t *testing.T) {
	s, point := lit(t, sun(vec3{1, 0.8, 0.3})), vec3{1.234, 0, -5.678}
	var plan shadow.Plan
	fractions := map[[2]float64][2]float64{}
	for step := range 500 {
		eye := vec3{0.013 * float32(step), 3, 0.007 * float32(step)}
		update(t, &plan, s, scene.Camera{
			Transform: geom.LookAt(eye, eye.Add(vec3{0, -1, -3})), Far: 100,
		}, field(200, 10), shadow.Options{})
		for i := range plan.Views {
			x, y := texel(&plan.Views[i], point)
			first, ok := fractions[plan.Views[i].HalfSize]
			if !ok {
				fractions[plan.Views[i].HalfSize] = [2]float64{x, y}
			} else if math.Abs(math.Remainder(x-first[0], 1))+math.Abs(math.Remainder(y-first[1], 1)) > 1e-6 {
				t.Fatalf("step %d moved the point within its texel, from %v to %v, %v", step, first, x, y)
			}
		}
	}
}

func randomPoint(r *rand.Rand, b geom.Box) (p vec3) {
	for k := range p {
		p[k] = b.Min[k] + r.Float32()*b.Size()[k]
	}
	return p
}

// chosen mirrors chooseMap in shadow.glsl.
func chosen(plan *shadow.Plan, light int, l *scene.Light, p vec3, depth float32) *shadow.View {
	slot, d := 0, p.Sub(l.Transform.Position())
	for l.Kind == scene.Sun && slot < shadow.Cascades && depth >= plan.Splits[slot] {
		slot++
	}
	for axis := 0; plan.Lights[light].Cube && axis < 3; axis++ {
		if mgl32.Abs(d[axis]) >= mgl32.Abs(d[slot/2]) {
			slot = 2 * axis
			if d[axis] < 0 {
				slot++
			}
		}
	}
	if depth < plan.Lights[light].InsetDepth {
		slot = shadow.InsetSlot
	}
	for i := range plan.Lights[light].Views {
		if v := &plan.Lights[light].Views[i]; v.Slot == slot {
			return v
		}
	}
	return nil
}

func TestEveryVisiblePointHasAMapThatHoldsItsCasters(t *testing.T) {
	testkit.CheckProperty(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		bounds, around := field(20, 8), field(30, 20)
		lights := []scene.Light{sun(vec3{0, 1, 0}), sun(randomPoint(r, around))}
		for i := range 8 {
			lights = append(lights, scene.Light{
				Kind: scene.Spot + scene.LightKind(i%2), Intensity: 1, Range: 3 + 30*r.Float32(),
				OuterCone: 0.05 + 1.6*r.Float32(),
				Transform: geom.LookAt(randomPoint(r, around), randomPoint(r, bounds)),
			})
		}
		s, o := lit(t, lights...), shadow.Options{Soft: r.IntN(2) == 0, AtlasSize: 512 << r.IntN(4),
			Cached: r.IntN(2) == 0}
		if r.IntN(4) > 0 { // whatever it is told, nothing may go without a map
			o.Seen = &shadow.Seen{Width: 8, Height: 4}
			for near, spread := 0.3+9*r.Float32(), 30*r.Float32()*r.Float32(); len(o.Seen.Depths) < 32; {
				o.Seen.Depths = append(o.Seen.Depths, near+spread*r.Float32()*r.Float32())
			}
		}
		camera := resolved(t, scene.Camera{
			Transform: geom.LookAt(randomPoint(r, around), randomPoint(r, bounds)),
			FOV:       0.2 + 2.5*r.Float32(), Height: float32(r.IntN(3)/2) * 20, Far: float32(r.IntN(2)) * 30,
		})
		var plan shadow.Plan
		update(t, &plan, s, *camera, bounds, o)
		for range 200 {
			p := randomPoint(r, bounds)
			if near := camera.Transform.Position(); r.IntN(2) == 0 && bounds.Contains(&geom.Box{Min: near, Max: near}) {
				p = near.Add(p.Sub(near).Mul(r.Float32() * r.Float32()))
			}
			if at := (geom.Box{Min: p, Max: p}); !inView(camera, p) {
				continue
			} else if at.Outside(plan.Frustum[:]) {
				t.Fatalf("%v is seen but outside the plan's frustum", p)
			}
			for i := range lights {
				checkReceiver(t, &plan, i, &s.Lights()[i], p,
					camera.Transform.Position().Sub(p).Dot(camera.Transform.Axis(2)), r.Float32())
			}
		}
	})
}

// inView works in the camera's own space. Planes taken from a float32 projection would not do: with an
// unlimited orthographic camera, the near one is a millimetre out.
func inView(c *scene.Camera, p vec3) bool {
	along := func(axis int) float64 { return float64(p.Sub(c.Transform.Position()).Dot(c.Transform.Axis(axis))) }
	depth := -along(2)
	half := c.HalfHeight(depth)
	return depth >= float64(c.Near) && (c.Far == 0 || depth <= float64(c.Far)) &&
		math.Abs(along(0)) <= half*16/9 && math.Abs(along(1)) <= half
}

func checkReceiver(t *rapid.T, plan *shadow.Plan, i int, l *scene.Light, p vec3, depth, along float32) {
	toLight := l.Transform.Position().Sub(p)
	if l.Kind == scene.Sun {
		toLight = l.Direction().Mul(-100)
	} else if toLight.Len() > l.Range ||
		l.Kind == scene.Spot && float64(-toLight.Normalize().Dot(l.Direction())) < math.Cos(float64(l.OuterCone)) {
		return
	}
	v := chosen(plan, i, l, p, depth)
	if v == nil {
		t.Fatalf("light %d has no map for %v", i, p)
	}
	x, y := texel(v, p)
	if border := float64(v.Border) - 0.01; min(x, y) < border || max(x, y) > float64(v.Tile.Size)-border {
		t.Fatalf("light %d puts %v at %v, %v of a tile of %d", i, p, x, y, v.Tile.Size)
	}
	if !image.Pt(int(x), int(y)).In(v.Receivers) {
		t.Fatalf("light %d puts %v at %v, %v, outside its receivers %v", i, p, x, y, v.Receivers)
	}
	caster := p.Add(toLight.Mul(along))
	if box := (geom.Box{Min: caster, Max: caster}); box.Outside(v.Casters) || v.Rows(p)[2][3] > v.Far {
		t.Fatalf("light %d leaves out the caster at %v of %v", i, caster, p)
	}
}

func TestTilesShrinkBeforeALightLosesItsShadow(t *testing.T) {
	tilesShrink(t, nil)
	tilesShrink(t, &shadow.Seen{Width: 4, Height: 2, Depths: []float32{35, 38, 41, 44, 47, 50, 53, 56}})
}

func tilesShrink(t *testing.T, seen *shadow.Seen) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 1))
	for count, fits := range map[int]bool{1: true, 7: true, 60: true, 100: true, 400: false} {
		lights := []scene.Light{sun(vec3{1, 1, 1}), sun(vec3{-1, 1, 1})}
		for range count {
			lights = append(lights, scene.Light{
				Kind: scene.Point, Intensity: 1, Range: 2 + 9*r.Float32(),
				Transform: geom.Translate(randomPoint(r, field(10, 5)).Elem()),
			})
		}
		var plan shadow.Plan
		update(t, &plan, lit(t, lights...), scene.Camera{Transform: geom.LookAt(vec3{0, 20, 40}, vec3{})},
			field(30, 10), shadow.Options{AtlasSize: 1024, Seen: seen})
		var tiles []image.Rectangle
		for _, v := range plan.Views {
			tile := image.Rect(v.Tile.X, v.Tile.Y, v.Tile.X+v.Tile.Size, v.Tile.Y+v.Tile.Size)
			for _, other := range tiles {
				if tile.Overlaps(other) || !tile.In(image.Rect(0, 0, 2048, 1024)) {
					t.Fatalf("%d lamps: tile %v overlaps %v or leaves the atlas", count, tile, other)
				}
			}
			tiles = append(tiles, tile)
		}
		bare := 0
		for _, l := range plan.Lights {
			if l.Visible && len(l.Views) == 0 {
				bare++
			}
		}
		if plan.Unshadowed != bare || (bare == 0) != fits {
			t.Errorf("%d lamps: %d have no map, and %d are reported", count, bare, plan.Unshadowed)
		}
	}
}

func TestLightsOutOfViewCostNothing(t *testing.T) {
	lamp := func(z float32) scene.Light {
		return scene.Light{Kind: scene.Point, Intensity: 1, Range: 5, Transform: geom.Translate(0, 2, z)}
	}
	var plan shadow.Plan
	update(t, &plan, lit(t, lamp(20), lamp(3), lamp(-10), lamp(-90)), scene.Camera{Transform: geom.Translate(0, 2, 0)},
		field(100, 10), shadow.Options{})
	l := plan.Lights
	if l[0].Visible || len(l[1].Views) != 1 || len(l[2].Views) != 6 ||
		l[3].Views[0].Tile.Size >= l[2].Views[0].Tile.Size {
		t.Errorf("got %d, %d, %d and %d maps", len(l[0].Views), len(l[1].Views), len(l[2].Views), len(l[3].Views))
	}
}

func ExampleSeen() {
	var s scene.Scene
	if _, err := s.AddLight(sun(vec3{1, 1, 1})); err != nil {
		log.Fatal(err)
	}
	s.Advance(0)
	// The camera is in a room, somewhere in a world 20 km wide.
	seen := &shadow.Seen{Width: 4, Height: 2, Depths: []float32{1.2, 1.7, 1.7, 1.2, 2.5, 5, 5, 2.5}}
	var plan shadow.Plan
	for _, o := range []shadow.Options{{}, {Seen: seen}} {
		if err := plan.Update(&s, scene.Camera{Transform: geom.Translate(0, 2, 0)}, field(10_000, 9), o); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d maps; the first ends at %.0f m\n", len(plan.Views), plan.Splits[0])
	}
	// Output:
	// 4 maps; the first ends at 152 m
	// 5 maps; the first ends at 2 m
}

func TestEveryCascadeServesSomethingSeen(t *testing.T) {
	for _, depths := range [][]float32{
		{2, 3, 5, 9, 14, 20, 40, 90}, {300, 330, 360, 400, 450, 500, 560, 600}, {0.2, 0.3, 0.5, 0.8, 1, 2, 900, 1000},
	} {
		var plan shadow.Plan
		update(t, &plan, lit(t, sun(vec3{1, 1, 1})), scene.Camera{Transform: geom.Translate(0, 2, 0)},
			field(10_000, 900),
			shadow.Options{Seen: &shadow.Seen{Width: 4, Height: 2, Depths: depths}})
		from := float32(0)
		for _, to := range plan.Splits {
			if !slices.ContainsFunc(depths, func(depth float32) bool { return depth >= from && depth < to }) {
				t.Errorf("of the splits %v, nothing in %v lies before %v", plan.Splits, depths, to)
			}
			from = to
		}
	}
	var plan shadow.Plan
	if plan.Update(lit(t), scene.Camera{}, field(1, 1),
		shadow.Options{Seen: &shadow.Seen{Width: 2, Height: 2}}) == nil {
		t.Error("it took a buffer with no depths")
	}
}

func TestASpotsSphereHoldsAllOfItsCone(t *testing.T) {
	var plan shadow.Plan
	for cone := float32(0.1); cone < 1.5; cone += 0.1 {
		s := lit(t, scene.Light{Kind: scene.Spot, Intensity: 1, OuterCone: cone, Range: 10})
		update(t, &plan, s, scene.Camera{Transform: geom.Translate(0, 0, 5)}, field(50, 20), shadow.Options{})
		sin, cos := math.Sincos(float64(cone))
		for _, p := range []vec3{{}, {0, 0, -10}, {10 * float32(sin), 0, -10 * float32(cos)}} {
			if l := plan.Lights[0]; p.Sub(l.Center).Len() > 1.0001*l.Radius {
				t.Errorf("with a cone of %v, %v is outside", cone, p)
			}
		}
	}
}

func TestALampsReachIsTheSameInTrueUnits(t *testing.T) {
	lamp := scene.Light{Kind: scene.Point, Color: vec3{1, 1, 1}, Intensity: 900}
	shown, linear := scene.Scene{Exposure: 0.01}, scene.Scene{NominalExposure: 0.01}
	if a, b := shown.Reach(&lamp), linear.Reach(&lamp); a != b || mgl32.Abs(a-27.08) > 0.01 {
		t.Errorf("it is %v and %v", a, b)
	}
}

func TestAFullAtlasKeepsTheForegroundAndDropsTheFarAndTheFaint(t *testing.T) {
	for _, movable := range []bool{false, true} {
		var lights []scene.Light
		for i := range 3000 {
			lights = append(lights, scene.Light{
				Kind: scene.Point, Intensity: 5, Range: 8, Movable: movable,
				Transform: geom.Translate(float32(i%30-15)*6, 2, float32(i/30)*-6),
			})
		}
		const nearest, faint, farthest = 15 + 30, 16 + 5*30, 15 + 99*30
		lights[faint].Intensity = 1e-5
		var plan shadow.Plan
		update(t, &plan, lit(t, lights...), scene.Camera{Transform: geom.Translate(0, 1.7, 0)}, field(700, 5),
			shadow.Options{AtlasSize: 2048, Cached: true})
		l := plan.Lights
		if len(l[nearest].Views) == 0 || l[nearest].Views[0].Tile.Size < 64 ||
			len(l[faint].Views)+len(l[farthest].Views) > 0 || len(l[faint-1].Views) == 0 {
			t.Errorf("movable %v: the nearest lamp has %+v, the faint one %d maps and the farthest %d", movable,
				l[nearest].Views[0].Tile, len(l[faint].Views), len(l[farthest].Views))
		}
	}
}
