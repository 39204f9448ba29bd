package visibility_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

type vec3 = mgl32.Vec3

const aspect = 16.0 / 9

// A viewer runs the stage as the renderer does.
type viewer struct {
	*swatch.Studio
	visibility.Stage
	culler *cull.Culler
	t      *testing.T
}

func newViewer(t *testing.T) *viewer {
	t.Helper()
	v := &viewer{Studio: swatch.NewStudio(t), culler: cull.New(cull.Options{Mode: cull.Serial}), t: t}
	t.Cleanup(v.culler.Close)
	return v
}

func (v *viewer) look(c scene.Camera) {
	v.t.Helper()
	var err error
	if v.Camera, err = c.Resolved(); err == nil {
		err = v.culler.Advance(v.t.Context(), v.Scene, 0)
	}
	v.culler.Start(v.t.Context(), v.Begin(visibility.Request{
		Scene: v.Scene, Bounds: v.culler.Bounds(), Camera: &v.Camera, Width: 1280, Height: 720, Workers: 1, Hide: true,
	}))
	for v.culler.Next() { //revive:disable-line:empty-block
	}
	if failed := v.culler.Wait(); err != nil || failed != nil {
		v.t.Fatal(err, failed)
	}
	v.End()
}

// trace returns the depth of the nearest front face at a place in the picture, each way from -1 to 1, or 0.
func (v *viewer) trace(x, y float32) (depth float32) {
	c := &v.Camera
	across := vec3{x * aspect, y, 0}.Mul(float32(c.HalfHeight(1)))
	origin, direction := c.Transform.Position(), c.Transform.Vector(across.Sub(vec3{0, 0, 1}))
	if c.Height > 0 {
		origin, direction = c.Transform.Point(across), c.Transform.Axis(2).Mul(-1)
	}
	for in := range v.Surfaces() {
		for triangle := range slices.Chunk(in.Mesh.Indices, 3) {
			corner := func(k int) vec3 { return in.Transform.Point(in.Mesh.Positions[triangle[k]]) }
			ab, ac, ao := corner(1).Sub(corner(0)), corner(2).Sub(corner(0)), origin.Sub(corner(0))
			p, q := direction.Cross(ac), ao.Cross(ab)
			u, w, t := ao.Dot(p)/ab.Dot(p), direction.Dot(q)/ab.Dot(p), ac.Dot(q)/ab.Dot(p)
			if ab.Dot(p) > 0 != in.Transform.Mirrors() && u >= 0 && w >= 0 && u+w <= 1 && t > c.Near &&
				(depth == 0 || t < depth) {
				depth = t
			}
		}
	}
	return depth
}

func TestDepthsEqualRaysAndNothingIsNearerThanNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func(reach float32) vec3 {
		return vec3{2*random.Float32() - 1, random.Float32() / 2, 2*random.Float32() - 1}.Mul(reach)
	}
	for round := range 8 {
		v := newViewer(t)
		v.Place(scene.Plane(300, 300, swatch.Chalk()), 0, 0, 0)
		for i, mesh := range slices.Repeat([]*scene.Mesh{
			scene.Box(vec3{4, 6, 3}, swatch.Chalk()), scene.Sphere(3, 12, swatch.Chalk()),
		}, 3) {
			turn := mgl32.QuatRotate(6*random.Float32(), point(1).Normalize())
			v.Put(v.Add(scene.Instance{Mesh: mesh, Transform: geom.Compose(point(9), turn,
				vec3{float32(1 - i/3*2), 1, 1})}))
		}
		eye := point(12).Add(vec3{0, 0.3, 0})
		v.look(scene.Camera{Transform: geom.LookAt(eye, point(3)), Height: float32(round % 4 / 3 * 12), Near: 0.01})
		off, least := 0, float32(math.Inf(1))
		for cell, got := range v.Seen.Depths {
			x, y := (float32(2*(cell%64)+1)+2*visibility.Stagger(cell/64))/64-1, float32(2*(cell/64)+1)/36-1
			want := v.trace(x, y)
			if mgl32.Abs(got-want) > 0.1*want {
				off++
			}
			// The edges of the picture count too.
			if edge := v.trace(mgl32.Clamp(x*64/62, -1, 1), y*36/35); edge > 0 {
				least = min(least, edge)
			}
		}
		if off > len(v.Seen.Depths)/100 || v.Nearest > least*1.001 || v.Nearest < least/8 && least > 0.5 {
			t.Errorf("round %d: %d cells are off, and the nearest depth of %v is given as %v", round, off, least,
				v.Nearest)
		}
	}
}

func TestWhatNeedsNoShadowOrHidesLittleCountsForLess(t *testing.T) {
	v, pane := newViewer(t), swatch.Chalk()
	pane.Alpha = scene.Blend
	v.Place(swatch.Card(20, swatch.Paint(vec3{})), -10, 0, -5)
	v.Place(swatch.Card(20, pane), 10, 0, -5)
	v.Place(swatch.Card(99, swatch.Chalk()), 0, 0, -9)
	v.look(scene.Camera{})
	counts := map[int]int{}
	for _, depth := range v.Seen.Depths {
		counts[int(depth+0.5)]++
	}
	if quarter := 64 * 36 / 4; counts[0] != 2*quarter || counts[5] != quarter || counts[9] != quarter {
		t.Errorf("there are so many cells at each depth: %v", counts)
	}
}

func TestBareGroundCountsForLittleFarFromWhatStands(t *testing.T) {
	v := newViewer(t)
	v.Place(scene.Plane(4000, 4000, swatch.Chalk()), 0, 0, 0)
	v.Place(scene.Box(vec3{1, 1, 1}, swatch.Chalk()), 0, 0.5, -6)
	v.look(scene.Camera{Transform: geom.Translate(0, 1.7, 0)})
	near, far := map[float32]bool{}, map[float32]bool{}
	for cell, depth := range v.Seen.Depths {
		if depth > 4 && depth < 8 {
			near[v.Seen.Weights[cell]] = true
		} else if depth > 32 && depth < 2000 {
			far[v.Seen.Weights[cell]] = true
		}
	}
	if len(near) != 1 || !near[1] || len(far) != 1 || !far[1.0/32] {
		t.Errorf("the weights are %v by the box, and %v far off", near, far)
	}
}

// TestTexelSizesSeldomChangeOnAWalk goes down a street at 1.5 m/s and 60 frames a second, looking about.
func TestTexelSizesSeldomChangeOnAWalk(t *testing.T) {
	v, random := newViewer(t), rand.New(rand.NewPCG(3, 4))
	v.Place(scene.Plane(4000, 4000, swatch.Chalk()), 0, 0, 0)
	for i := range 120 {
		size, x := vec3{8, 6 + 9*random.Float32(), 7}, float32(i%2*20-10)
		if i >= 40 {
			size, x = vec3{0.6, 2 * random.Float32(), 0.6}, x*(0.15+0.3*random.Float32())
		}
		v.Place(scene.Box(size, swatch.Chalk()), x, size[1]/2, 20-float32(i%40/2*8)-3*random.Float32())
	}
	v.Put(v.AddLight(scene.Light{Intensity: 1, Transform: geom.LookAt(vec3{1, 0.8, 0.3}, vec3{})}))
	for i := range 6 {
		v.Put(v.AddLight(scene.Light{Kind: scene.Point, Intensity: 1, Range: 12,
			Transform: geom.Translate(4, 6, -9*float32(i))}))
	}
	const frames = 1200
	var plan shadow.Plan
	shifts := 0
	before, changes, maps := map[[2]int][2]float64{}, [2]int{}, [2]int{}
	for frame := range frames {
		eye := vec3{0, 1.7, -0.025 * float32(frame)}
		turn := geom.Rotate(float32(math.Sin(float64(frame)/230)), vec3{0, 1, 0}).Mul(geom.Rotate(-0.1, vec3{1, 0, 0}))
		v.look(scene.Camera{Transform: geom.Translate(eye.Elem()).Mul(turn)})
		if err := plan.Update(v.Scene, v.Camera, v.culler.Bounds(), shadow.Options{Seen: &v.Seen}); err != nil {
			t.Fatal(err)
		}
		changed := false
		for _, view := range plan.Views {
			kind, key := min(view.Light, 1), [2]int{view.Light, view.Slot}
			texel := [2]float64{view.HalfSize[0] / float64(view.Tile.Size), view.HalfSize[1] / float64(view.Tile.Size)}
			if old, ok := before[key]; ok && old != texel {
				changes[kind]++
				changed = changed || kind == 0 && view.Slot < shadow.Cascades
			}
			before[key] = texel
			maps[kind]++
		}
		if changed {
			shifts++
		}
	}
	if t.Logf("some cascade changes in %d of %d frames", shifts, frames); 20*shifts >= frames {
		t.Fail()
	}
	for kind, name := range []string{"the sun's", "the lamps'"} {
		share := 100 * float64(changes[kind]) / float64(maps[kind])
		if t.Logf("%s maps change their texels in %.1f%% of frames", name, share); share > 3 {
			t.Fail()
		}
	}
}
