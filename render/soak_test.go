//go:build cgo

package render_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

type footprint struct{ heap, objects, programs, goroutines int }

func count(kinds ...func(uint32) bool) (n int) {
	for name := range uint32(1 << 17) {
		for _, is := range kinds {
			if is(name) {
				n++
			}
		}
	}
	return n
}

func countObjects() int {
	return count(gl.IsTexture, gl.IsBuffer, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsVertexArray, gl.IsSampler,
		gl.IsProgram)
}

func measure() footprint {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	programs := count(gl.IsProgram)
	return footprint{int(memory.HeapAlloc), countObjects() - programs, programs, runtime.NumGoroutine()}
}

// TestSoak runs itself again under Mesa's no-op driver, which must be chosen before it loads.
// That driver keeps every buffer and texture that it has drawn with, some 3 GB in all, so the soak counts
// OpenGL's objects and Go's heap, and not the memory of the process.
func TestSoak(t *testing.T) {
	frames, cores := 19_200, []string{"2"}
	if testing.Short() {
		frames, cores = 600, []string{"1", "2", "16"}
	}
	if testkit.InChild() {
		soak(t, frames)
		return
	}
	for _, n := range cores {
		testkit.Again(t, "GALLIUM_NOOP=1", "GALLIUM_THREAD=0", "GOMAXPROCS="+n)
	}
}

// Probes that edits have replaced must be let go. Each edit has rays traced, so there are far fewer frames.
func TestSoakOfBouncedLight(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes too long under the race detector")
	}
	if !testkit.InChild() {
		testkit.Again(t, "GALLIUM_NOOP=1", "GALLIUM_THREAD=0")
		return
	}
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	f.Ambient = render.AmbientBounced
	var at [2]footprint
	for half := range at {
		for edit := range 20 {
			wall := must(y.Add(scene.Instance{
				Mesh:      scene.Box(vec3{3, 2, 0.2}, scene.Matte(1, 0, 0)),
				Transform: geom.Translate(float32(edit%5), 1, float32(edit/5)+float32(half)/3),
			}))
			if stats := must(r.Draw(t.Context(), y.Scene, f)); stats.ProbesTraced == 0 {
				t.Fatal("a new wall had no probe traced")
			}
			check(y.Remove(wall))
		}
		must(r.Draw(t.Context(), y.Scene, f))
		at[half] = measure()
	}
	if at[1].heap > at[0].heap*11/10 || at[1].objects > at[0].objects || at[1].goroutines > at[0].goroutines {
		t.Errorf("grew from %+v to %+v", at[0], at[1])
	}
	t.Logf("half way %+v, at the end %+v", at[0], at[1])
}

func soak(t *testing.T, frames int) {
	t.Helper()
	r := newRig(t, render.Options{})
	y := newYard(t)
	f := small()
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() geom.Affine {
		return geom.Translate(20*random.Float32()-10, 3*random.Float32(), 20*random.Float32()-10)
	}
	var things [300]scene.Handle
	// One culler lasts through the whole soak, so that its leaks would add up and things settle in it.
	const replacing = render.OptOctree | render.OptSIMD
	settledCasters := 0
	settled := func() footprint {
		y.Environment = scene.Daylight()
		for range 3 {
			must(r.Draw(t.Context(), y.Scene, small()))
		}
		return measure()
	}
	skies := [...]scene.Environment{scene.Daylight(), scene.Outdoors()}
	var early footprint
	for frame := 1; frame <= frames; frame++ {
		resting := frame%600 >= 400
		for edit := 0; edit < 5 && !resting; edit++ {
			i := random.IntN(len(things))
			if things[i] != (scene.Handle{}) && random.IntN(2) == 0 {
				check(y.Move(things[i], somewhere()))
				check(y.SetHidden(things[i], random.IntN(4) == 0))
				play(y.Scene, things[i], things[12+random.IntN(88)], random)
				continue
			} else if things[i] != (scene.Handle{}) {
				check(y.Remove(things[i]))
			}
			switch {
			case i < 12:
				things[i] = must(y.AddLight(scene.Light{
					Kind: scene.LightKind(i % 3), Intensity: 5, Range: 6, Transform: somewhere(),
				}))
			case i < 100:
				things[i] = must(y.AddActor(scene.Actor{
					Model: y.model, Animation: scene.Loop(i % 2), Transform: somewhere(),
				}))
			default:
				things[i] = must(y.Add(scene.Instance{Mesh: anyMesh(t, random), Transform: somewhere()}))
			}
		}
		if !resting {
			f.Time += 1.0 / 60
		}
		if frame%600 == 400 {
			f = small()
		} else if frame%20 == 0 && !resting {
			f.Cull = cull.Mode(random.IntN(3))
			f.Disable = render.Optimization(random.Uint32()) &^ replacing
			r.ForceSharing(random.IntN(4) > 0)
			f.Filter = render.Filter(frame / 20 % 4)
			f.Ambient = render.AmbientFlat + render.Ambient(frame/80%2) // bounced light has a soak of its own
			vary(y, &f, skies[:], random)
			f.Width = 1 + random.IntN(400)
			f.Height = 1 + random.IntN(300)
			f.Quality = render.QualityLow - render.Quality(frame/100%2)
		}
		if stats := must(r.Draw(t.Context(), y.Scene, f)); frame%600 >= 420 {
			settledCasters += stats.StillCasters
		}
		if frame == frames/2 {
			early = settled()
		}
	}
	late := settled()
	t.Logf("half way %+v, at the end %+v", early, late)
	if settledCasters == 0 {
		t.Error("nothing settled while the scene rested")
	}
	if testing.Short() {
		return // that run looks for races, and is still compiling shaders half way
	}
	// Each variant of the shaders is compiled once, so the second half may still meet a few rare ones.
	if late.programs > early.programs*5/4 || late.heap > early.heap+1<<20 || late.objects > early.objects+4 ||
		late.goroutines > early.goroutines {
		t.Errorf("grew from %+v to %+v", early, late)
	}
}

// anyMesh returns a ball that may have levels of detail, and may be of glass.
func anyMesh(t *testing.T, random *rand.Rand) *scene.Mesh {
	t.Helper()
	mesh := scene.Sphere(0.3, 3+random.IntN(9), scene.Matte(1, 1, 1))
	switch random.IntN(16) {
	case 0:
		return must(mesh.Prepared(t.Context()))
	case 1:
		mesh.Material.Transmission, mesh.Material.Thickness = 1, 0.1
	}
	return mesh
}

// vary changes the settings that are used less often.
func vary(y yard, f *render.Frame, skies []scene.Environment, random *rand.Rand) {
	f.Technique, f.Splits, f.View, f.Linear, f.Profile = "", nil, render.ViewColor, false, random.IntN(4) == 0
	y.Environment = skies[0]
	// Those that need shaders of their own go with one filter, or compiling would take most of the time.
	switch plain := f.Filter == render.FilterHard && f.Ambient == render.AmbientFlat; random.IntN(8) {
	case 0, 1:
		if plain {
			f.Technique = "moments"
		}
	case 2:
		f.Splits = &shadow.SplitScheme{Split: func(_, far float32, _ *shadow.Seen) [shadow.Cascades]float32 {
			return [...]float32{1, 2, 4, max(far/2, 4)}
		}}
	case 3:
		if plain {
			f.View = []render.View{render.ViewAtlas, render.ViewFrusta, render.ViewID}[random.IntN(3)]
		}
	case 4:
		f.Linear = plain
	case 5:
		if plain {
			y.Environment = skies[1]
		}
	case 6:
		check(y.PinLight(1, new(geom.Translate(0, 1+random.Float32(), 0))))
	case 7:
		check(y.PinLight(1, nil))
	}
}

// play does one of the things that a game does. It may be refused, since the thing may be of any kind.
func play(s *scene.Scene, thing, actor scene.Handle, random *rand.Rand) {
	switch random.IntN(12) {
	case 0:
		_ = s.Attach(thing, actor, 1)
	case 1:
		_ = s.Detach(thing)
	case 2:
		_ = s.FadeTo(thing, scene.Mix{Clips: []scene.ClipWeight{{Clip: random.IntN(2), Weight: 1}}, Restart: true}, 1)
	case 3:
		_ = s.SetTint(thing, vec3{1, random.Float32(), 1})
	case 4:
		_ = s.SetMaterial(thing, scene.Matte(random.Float32(), 1, 1))
	case 5:
		_ = s.Adjust(thing, func(_ float64, pose scene.Pose) { pose.Weights(2)[0] = 2 })
	case 6:
		s.Cast(scene.Ray{Origin: vec3{0, 1, 0}, Direction: vec3{1, 0, random.Float32()}})
	}
}
