package pathtracer

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/scene"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// New is Build for a test.
func New(s *scene.Scene, camera scene.Camera, width, height int) *Tracer {
	return must(Build(context.Background(), s, camera, width, height, nil))
}

func (t *Tracer) color(ctx context.Context, samples int) (*image.RGBA, error) {
	picture, err := t.Picture(ctx, Shot{View: pbr.ViewColor, Exposure: 1, Samples: samples})
	return picture.Image, err
}

func TestSwatches(t *testing.T) {
	swatch.Run(t, func(t *testing.T, s *scene.Scene, camera scene.Camera, _ float64) *image.RGBA {
		t.Helper()
		return must(New(s, camera, swatch.Size, swatch.Size).color(t.Context(), 1))
	})
}

func look(s *swatch.Studio) *Tracer {
	s.Advance(0)
	return New(s.Scene, must(s.Camera.Resolved()), swatch.Size, swatch.Size)
}

func randomVec(r *rand.Rand, reach float64) vec {
	return xyz(2*r.Float64()-1, 2*r.Float64()-1, 2*r.Float64()-1).Scale(reach)
}

// bruteForce tries every triangle in world space, by Möller and Trumbore's method, with no tree.
func bruteForce(s *scene.Scene, r rt.Ray) (nearest float64) {
	nearest = math.Inf(1)
	for in := range s.Surfaces() {
		to := spatial.WideTransform(in.Transform)
		for i := 0; i < len(in.Mesh.Indices); i += 3 {
			corner := func(k int) vec { return to.Point(spatial.Wide(in.Mesh.Positions[in.Mesh.Indices[i+k]])) }
			ab, ac, ao := corner(1).Sub(corner(0)), corner(2).Sub(corner(0)), r.Origin.Sub(corner(0))
			p, q := r.Direction.Cross(ac), ao.Cross(ab)
			u, v, t := ao.Dot(p)/ab.Dot(p), r.Direction.Dot(q)/ab.Dot(p), ac.Dot(q)/ab.Dot(p)
			if u >= 0 && v >= 0 && u+v <= 1 && t > r.Near && t <= r.Far {
				nearest = min(nearest, t)
			}
		}
	}
	return nearest
}

func TestRaysEqualBruteForce(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), swatch.NewStudio(t)
	for range 4 {
		soup := &scene.Mesh{Material: swatch.Chalk()}
		soup.Material.DoubleSided = true
		for range 1 + random.IntN(200) {
			center := randomVec(random, 2)
			for range 3 {
				soup.Indices = append(soup.Indices, uint32(len(soup.Positions)))
				soup.Positions = append(soup.Positions, spatial.Narrow(center.Add(randomVec(random, 0.5))))
			}
		}
		for range 6 {
			turn := mgl32.QuatRotate(6*random.Float32(), spatial.Narrow(randomVec(random, 1).Unit()))
			s.Put(s.Add(scene.Instance{
				Mesh: soup, Transform: geom.Compose(spatial.Narrow(randomVec(random, 5)), turn,
					spatial.Narrow(randomVec(random, 2))),
			}))
		}
	}
	// So many triangles, out of the way, that the meshes with copies get trees of their own.
	ballast := scene.Sphere(1, 200, swatch.Chalk())
	tracers := []*Tracer{look(s)}
	var added []scene.Handle
	for range 8 {
		added = append(added, s.Place(ballast, 0, 1000, 0))
	}
	for id := range uint32(12) { // half of the merged tree goes out of date
		in := slices.Collect(s.SurfacesOf(s.Owner(id)))[0]
		_, _ = s.Move(s.Owner(id), geom.Identity()), look(s)
		_ = s.Move(s.Owner(id), in.Transform)
		if id == 0 {
			tracers = append(tracers, look(s))
		}
	}
	tracers = append(tracers, look(s))
	for _, h := range added {
		_ = s.Remove(h)
	}
	hits := 0
	for i := range 1500 {
		tracer := tracers[i%3]
		r := newRay(randomVec(random, 6), randomVec(random, 1), random.Float64(), 20*random.Float64())
		want, got := bruteForce(s.Scene, r), tracer.trace(r, cameraRay)
		blocked := tracer.trace(r, occlusionRay).Instance != nil
		if hit := !math.IsInf(want, 1); blocked != hit || (got.Instance != nil) != hit || hit &&
			math.Abs(got.T-want) > 1e-9 {
			t.Fatalf("%+v hits at %v, and should at %v", r, got.T, want)
		} else if hit {
			hits++
		}
	}
	if hits < 150 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestNoRaySlipsBetweenTriangles(t *testing.T) {
	s, ball := swatch.NewStudio(t), scene.Sphere(1, 16, swatch.Chalk())
	s.Place(ball, 10_000, 0, 0)
	tracer := look(s)
	for i, index := range ball.Indices {
		corner, next := spatial.Wide(ball.Positions[index]), spatial.Wide(ball.Positions[ball.Indices[i/3*3+(i+1)%3]])
		for _, target := range []vec{corner, corner.Mix(next, 0.5)} {
			if tracer.unoccluded(newRay(xyz(10_000, 0, 0), target, 0, 2)) != 0 {
				t.Fatalf("a ray left a closed ball through %v", target)
			}
		}
	}
}

// shaded has a sun at 45°, and a card at 1, 0 whose shadow spans X from -1.55 to -0.45.
func shaded(t *testing.T) *swatch.Studio {
	t.Helper()
	s := swatch.NewStudio(t)
	s.Sun(45)
	s.Place(swatch.Card(7.1, swatch.Chalk()), 0, 0, 0)
	s.Place(swatch.Card(1.1, swatch.Chalk()), 1, 0, 2)
	return s
}

func TestTheTruthOfASquareShadow(t *testing.T) {
	tracer := look(shaded(t))
	truth := must(must(tracer.Survey(t.Context())).Truth(t.Context(), 0))
	mask := must(tracer.Picture(t.Context(), Shot{View: pbr.ViewShadow})).Image
	for tenths, want := range map[int]Verdict{
		-38: {},                     // the sky
		-35: {Lit: true, Soft: 255}, // beside a silhouette
		-18: {Lit: true, Scored: true, Soft: 255},
		-17: {Lit: true, Scored: true, NearEdge: true, Soft: 255},
		-15: {Scored: true, NearEdge: true},
		-14: {Scored: true, NearEdge: true},
		-13: {Scored: true},
		5:   {Lit: true, Soft: 255}, // the card's own edge
		10:  {Lit: true, Scored: true, Soft: 255},
	} {
		i := swatch.Size*swatch.Size/2 + tenths
		if want.Reached = tenths > -38; truth[i] != want || mask.Pix[4*i] != want.Soft {
			t.Errorf("at x = %d/10 the truth is %+v and the mask %d; it should be %+v", tenths, truth[i], mask.Pix[4*i],
				want)
		}
	}
}

func TestACreaseIsNotScored(t *testing.T) {
	s := swatch.NewStudio(t)
	s.Sun(0)
	s.Put(s.Add(scene.Instance{
		Mesh:      scene.Box(mgl32.Vec3{3, 3, 3}, swatch.Chalk()),
		Transform: geom.Translate(0.05, 0, 0).Mul(geom.Rotate(math.Pi/4, mgl32.Vec3{0, 1, 0})),
	}))
	row := must(must(look(s).Survey(t.Context())).Truth(t.Context(), 0))[swatch.Size*swatch.Size/2-1:]
	if got := [4]bool{row[0].Scored, row[1].Scored, row[2].Scored, row[3].Scored}; got != [4]bool{0: true, 3: true} {
		t.Errorf("across the crease, scored is %v", got)
	}
}

func TestWhatALightBarelyReachesIsNotScored(t *testing.T) {
	at := geom.Translate(0, 0, 2)
	for name, c := range map[string]struct {
		light        scene.Light
		last, beyond int // tenths of a metre
	}{
		"range": {scene.Light{Kind: scene.Point, Range: 3, Transform: at}, 18, 19},
		"cone":  {scene.Light{Kind: scene.Spot, InnerCone: 0.5, OuterCone: 0.9, Transform: at}, 10, 11},
		"angle": {scene.Light{Kind: scene.Point, Range: 9, Transform: geom.Translate(0, 0, 0.1)}, 19, 21},
	} {
		s := swatch.NewStudio(t)
		s.Place(swatch.Card(9, swatch.Chalk()), 0, 0, 0)
		c.light.Intensity = 1
		s.Put(s.AddLight(c.light))
		row := must(must(look(s).Survey(t.Context())).Truth(t.Context(), 0))[swatch.Size*swatch.Size/2:]
		if !row[c.last].Scored || row[c.beyond].Scored || !row[c.beyond].Lit {
			t.Errorf("%s: got %+v and %+v", name, row[c.last], row[c.beyond])
		}
	}
}

func TestSmoothingAveragesFourSamples(t *testing.T) {
	s := swatch.NewStudio(t)
	s.Place(swatch.Card(2, swatch.Paint(mgl32.Vec3{1, 0, 0})), 0, 0, 0)
	if got := swatch.At(must(look(s).color(t.Context(), 4)), 1, 0); !swatch.Near(got, mgl32.Vec3{0.5, 0, 0}, 1) {
		t.Errorf("a pixel that is half covered is %v", got)
	}
}

func TestThePictureIsTheSameOnAnyNumberOfCores(t *testing.T) {
	s := shaded(t)
	s.SunSize = 0.2
	tracer := look(s)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := must(tracer.color(t.Context(), 4))
	runtime.GOMAXPROCS(7)
	rows := 0
	tracer.Progress = func() { rows++ }
	if !bytes.Equal(must(tracer.color(t.Context(), 4)).Pix, want.Pix) || rows != swatch.Size {
		t.Errorf("it differs, or its progress of %d rows is wrong", rows)
	}
}

func TestCancellingStopsATrace(t *testing.T) {
	tracer, rows := look(shaded(t)), 0
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tracer.Progress = func() { rows++; cancel() }
	if _, err := tracer.color(ctx, 1); !errors.Is(err, context.Canceled) || rows > runtime.GOMAXPROCS(0) {
		t.Errorf("got %v after %d rows", err, rows)
	}
}
