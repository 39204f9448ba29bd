package reference_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/scene"
)

// room is lit by the sun through a small window.
func room(t *testing.T) *scene.Scene {
	t.Helper()
	text := `version = 1
exposure = 1
sky = { zenith = 1, horizon = 1, ground = 0 }
camera = [{ position = [0, 1.5, 1.9], target = [0, 0.8, -2], fov = 80 }]
light = [{ type = "sun", direction = [-1, -0.8, -0.1], intensity = 30 }]
shape = [
`
	for _, box := range [][2]string{
		{"0, 0, 0", "4, 0.1, 4"}, {"0, 3, 0", "4, 0.1, 4"}, {"0, 1.5, -2", "4, 3, 0.1"}, {"0, 1.5, 2", "4, 3, 0.1"},
		{"-2, 1.5, 0", "0.1, 3, 4"}, {"2, 0.5, 0", "0.1, 1, 4"}, {"2, 2.5, 0", "0.1, 1, 4"},
		{"2, 1.5, -1.5", "0.1, 1, 1"}, {"2, 1.5, 1", "0.1, 1, 2"}, {"-1, 0.5, -1", "0.5, 1, 0.5"},
	} {
		text += fmt.Sprintf("{ type = 'box', position = [%s], size = [%s], color = 0.6 },\n", box[0], box[1])
	}
	stage, err := assets.Load(t.Context(), testkit.WriteFile(t, t.TempDir(), "room.toml", text+"]"),
		assets.Options{Unprepared: true})
	if err != nil {
		t.Fatal(err)
	}
	return stage.Scene
}

func small(samples int, c reference.Convergence) reference.Options {
	return reference.Options{Width: 48, Height: 32, PathTraced: true, Bounces: 3, Samples: samples, Convergence: c}
}

func trace(t *testing.T, s *scene.Scene, o reference.Options) reference.Picture {
	t.Helper()
	picture, err := reference.Render(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestNoiseMergingAndDenoisingAgainstALongTrace(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long, and its threads are those of the other tests")
	}
	s := room(t)
	truth := trace(t, s, small(512, reference.Convergence{Seed: 9}))
	errorOf := func(p reference.Picture) float64 {
		off := pathtracer.RelativeRMS(truth.Linear, func(i int) spatial.Vec {
			return spatial.Wide(p.Linear.Pix[i].Sub(truth.Linear.Pix[i]))
		})
		return math.Sqrt(off*off - truth.Trace.Noise*truth.Trace.Noise)
	}
	var merged reference.Picture
	for seed, samples := range []int{9, 16, 13, 26} {
		part := trace(t, s, small(samples, reference.Convergence{Seed: uint32(seed)}))
		if ratio := part.Trace.Noise / errorOf(part); ratio < 0.8 || ratio > 1.25 {
			t.Errorf("with %d samples the noise is said to be %.2f times the error", samples, ratio)
		}
		var err error
		if merged, err = reference.Merge(merged, part); err != nil {
			t.Fatal(err)
		}
	}
	whole := errorOf(trace(t, s, small(64, reference.Convergence{})))
	if got := errorOf(merged); merged.Trace.Samples != 64 || got > 1.25*whole ||
		math.Abs(merged.Trace.Noise/got-1) > 0.2 {
		t.Errorf("merged, %+v has an error of %.1f%%, and one trace %.1f%%", merged.Trace, got, whole)
	}
	denoised := trace(t, s, small(16, reference.Convergence{Denoise: true}))
	near(t, "the denoised light", mean(denoised.Linear.Pix), mean(truth.Linear.Pix), 0.02)
	if got := errorOf(denoised); got > whole { // a larger picture gains more
		t.Errorf("16 denoised samples have an error of %.1f%%, and 64 plain ones %.1f%%", got, whole)
	}
	if whole > 13.5 { // it is nearly three times that with no guide
		t.Errorf("64 guided samples have an error of %.1f%%", whole)
	}
}

func TestMergeWeightsTheLightAndTheNoiseByTheSamples(t *testing.T) {
	part := func(seed uint32, samples int, light float32, noise float64) reference.Picture {
		picture := linear.New(1, 1)
		picture.Pix[0] = grey(light)
		return reference.Picture{
			Linear: picture, Trace: reference.Trace{Samples: samples, Noise: noise, Seeds: []uint32{seed}},
		}
	}
	for _, c := range []struct {
		a, b  reference.Picture
		noise float64
	}{
		{part(0, 4, 1, 12), part(1, 12, 5, 16.0/3), 5}, // a quarter of 12 is 3, and three quarters of 16/3 is 4
		{part(0, 12, 5, 16.0/3), part(1, 4, 1, 12), 5},
		{part(0, 1, 19, 0), part(1, 15, 3, 8), 0}, // the noise of one sample is unknown
	} {
		got, err := reference.Merge(c.a, c.b)
		if err != nil {
			t.Fatal(err)
		}
		if got.Linear.Pix[0] != grey(4) || got.Trace.Samples != 16 || math.Abs(got.Trace.Noise-c.noise) > 1e-9 {
			t.Errorf("%+v and %+v gave %v with %+v", c.a.Trace, c.b.Trace, got.Linear.Pix, got.Trace)
		}
	}
}

func TestManyLampsAddUp(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	s := swatch.NewStudio(t)
	s.Put(s.Add(scene.Instance{Mesh: swatch.Card(14, lambertian(0.8))}))
	for i := range 300 {
		s.Put(s.AddLight(scene.Light{
			Kind: []scene.LightKind{scene.Point, scene.Spot}[i%2], Color: grey(1), Intensity: r.Float32(),
			Range: float32(i%3) * 6 * r.Float32(), OuterCone: 0.7,
			Transform: geom.Translate(30*r.Float32()-15, 30*r.Float32()-15, 4*r.Float32()-1),
		}))
	}
	o := paths(0, 64)
	near(t, "sampled, against summed", mean(shoot(t, s, 24, o).Pix),
		mean(shoot(t, s, 24, reference.Options{Samples: 64}).Pix), 0.01)
}

func TestAResumedTraceIsTheUnbrokenOne(t *testing.T) {
	s, path := room(t), filepath.Join(t.TempDir(), "room.trace")
	for _, o := range []reference.Options{small(12, reference.Convergence{Denoise: true}),
		small(0, reference.Convergence{Noise: 40})} {
		want := trace(t, s, o)
		o.Checkpoint = path + fmt.Sprint(o.Noise)
		first := o
		first.Samples = 3
		trace(t, s, first)
		ctx, cancel := context.WithCancel(t.Context())
		broken := o
		broken.Progress = func(stage string, done, total int) {
			if stage == "tracing" && done > total/3 {
				cancel()
			}
		}
		if o.Noise > 0 {
			broken.Preview = func(reference.Picture) { cancel() }
		}
		if _, err := reference.Render(ctx, s, broken); !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelling gave %v", err)
		}
		cancel()
		had := 0
		o.Preview = func(p reference.Picture) { had = cmp.Or(had, p.Trace.Samples) }
		got := trace(t, room(t), o)
		if !slices.Equal(got.Linear.Pix, want.Linear.Pix) || !reflect.DeepEqual(got.Trace, want.Trace) || had < 5 {
			t.Errorf("resumed at %d it is %+v, and unbroken %+v", had, got.Trace, want.Trace)
		}
		if o.Noise > 0 && (got.Trace.Noise > o.Noise || got.Trace.Noise < 0.8*o.Noise) {
			t.Errorf("it stopped at %+v", got.Trace)
		}
	}
}

func TestAnotherTracesCheckpointIsRefusedAndKept(t *testing.T) {
	dir := t.TempDir()
	base := small(1, reference.Convergence{Checkpoint: filepath.Join(dir, "room.trace")})
	trace(t, room(t), base)
	whole, _ := os.ReadFile(base.Checkpoint)
	flip := func(i int) func(*scene.Scene, *reference.Options) {
		return func(_ *scene.Scene, o *reference.Options) {
			data := slices.Clone(whole)
			data[i] ^= 2
			o.Checkpoint = testkit.WriteFile(t, dir, "other", string(data))
		}
	}
	for _, c := range []struct {
		why    string
		change func(*scene.Scene, *reference.Options)
	}{
		{"48x32, not 40x32", func(_ *scene.Scene, o *reference.Options) { o.Width = 40 }},
		{"3 bounces, not 2", func(_ *scene.Scene, o *reference.Options) { o.Bounces = 2 }},
		{"seed 0, not 1", func(_ *scene.Scene, o *reference.Options) { o.Seed = 1 }},
		{"another view", func(_ *scene.Scene, o *reference.Options) { o.View = reference.ViewIndirect }},
		{"another scene", func(_ *scene.Scene, o *reference.Options) { o.Eye = &scene.Camera{} }},
		{"another scene", func(s *scene.Scene, _ *reference.Options) { s.Environment.Fog.Density = 0.1 }},
		{"another scene", func(s *scene.Scene, _ *reference.Options) { s.Exposure = 2 }},
		{"another scene", func(s *scene.Scene, _ *reference.Options) { s.SunSize = 0.1 }},
		{"another scene", func(s *scene.Scene, _ *reference.Options) {
			_, _ = s.Add(scene.Instance{Mesh: scene.Sphere(1, 4, lambertian(1))})
		}},
		{"not a checkpoint", flip(0)}, {"format 3", flip(16)}, {"damaged", flip(len(whole) / 2)},
	} {
		s, o := room(t), base
		c.change(s, &o)
		o.Samples = 2
		before, _ := os.ReadFile(o.Checkpoint)
		_, err := reference.Render(t.Context(), s, o)
		after, _ := os.ReadFile(o.Checkpoint)
		if err == nil || !strings.Contains(err.Error(), c.why) || !strings.Contains(err.Error(), o.Checkpoint) ||
			!bytes.Equal(before, after) {
			t.Errorf("want an error with %q and the file kept; got %v", c.why, err)
		}
	}
}

// card has only numbers that every machine holds exactly.
func card(texel uint8, corner float32) *scene.Scene {
	m := scene.Matte(0.5, 0.5, 0.5)
	m.BaseColorMap.Image = &image.NRGBA{Pix: []uint8{texel, 9, 9, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	s := &scene.Scene{Environment: scene.Environment{Zenith: grey(1), Ambient: 1}}
	_, _ = s.Add(scene.Instance{Mesh: &scene.Mesh{
		Material: m, Indices: []uint32{0, 1, 2}, Positions: []vec3{{-1, -1, -2}, {1, -1, -2}, {corner, 1, -2}},
	}})
	_, _ = s.AddLight(scene.Light{Kind: scene.Point, Color: grey(1), Intensity: 2})
	_, _ = s.AddCamera(scene.Camera{FOV: 1, Near: 0.5})
	return s
}

// The file is stored data: a release that changes the format or the digest must still read it.
func TestACheckpointOfFormat1Opens(t *testing.T) {
	stored, err := os.ReadFile("testdata/format1.trace")
	if err != nil {
		t.Fatal(err)
	}
	o := reference.Options{Width: 3, Height: 2, PathTraced: true, Samples: 1}
	o.Checkpoint = testkit.WriteFile(t, t.TempDir(), "card.trace", string(stored))
	if got := trace(t, card(200, 0), o); got.Trace.Samples != 5 || !(got.Linear.At(1, 1)[0] > 0.01) {
		t.Errorf("it has %+v and %v", got.Trace, got.Linear.Pix)
	}
	for _, other := range []*scene.Scene{card(201, 0), card(200, 0.25)} {
		if _, err := reference.Render(t.Context(), other, o); err == nil {
			t.Error("it passed for a scene with another texel or vertex")
		}
	}
}

func FuzzCheckpoint(f *testing.F) {
	stored, _ := os.ReadFile("testdata/format1.trace")
	f.Add(stored)
	f.Add(stored[:len(stored)-5])
	f.Fuzz(func(t *testing.T, data []byte) {
		o := reference.Options{Width: 3, Height: 2, PathTraced: true, Samples: 6}
		o.Checkpoint = testkit.WriteFile(t, t.TempDir(), "card.trace", string(data))
		if _, err := reference.Render(t.Context(), card(200, 0), o); (err == nil) != (len(data) == 0 ||
			bytes.HasPrefix(data, stored)) {
			t.Errorf("got %v", err)
		}
	})
}

func TestATimeLimitStillTakesOneSample(t *testing.T) {
	if got := trace(t, room(t), small(0, reference.Convergence{TimeLimit: 1})).Trace; got.Samples != 1 {
		t.Errorf("got %+v", got)
	}
}

// Two machines trace with different seeds.
func ExampleMerge() {
	var merged reference.Picture
	for seed := range uint32(2) {
		o := reference.Options{Width: 9, Height: 9, PathTraced: true, Samples: 32}
		o.Seed = seed
		part, err := reference.Render(context.Background(), ball(), o)
		if err == nil {
			merged, err = reference.Merge(merged, part)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(merged.Trace.Samples, merged.Trace.Seeds)
	// Output: 64 [0 1]
}

func TestAPassThatWasInterruptedIsFinishedFirst(t *testing.T) {
	o := small(8, reference.Convergence{Checkpoint: filepath.Join(t.TempDir(), "room.trace")})
	trace(t, room(t), o)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Samples, o.Progress = 9, func(stage string, done, total int) {
		if stage == "tracing" && done >= total-2 { // which is about half way through the ninth
			cancel()
		}
	}
	_, _ = reference.Render(ctx, room(t), o) // on many cores it may have finished
	o.Samples, o.Progress, o.Noise = 0, nil, 900
	if got := trace(t, room(t), o).Trace; got.Samples != 10 {
		t.Errorf("it stopped at %+v, and not at the next round number", got)
	}
}
