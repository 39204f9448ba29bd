package scene_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/scene"
)

func TestMeshesThatShareASkinKeepTheirOwnMorphWeights(t *testing.T) {
	spec, offset := figure(), vec3{0, 0, 2}
	weights := [figureJoints]float32{0, 0.25, 0, -1.5} // a mesh with 0 has no target
	for joint, weight := range weights {
		if n := &spec.Nodes[joint]; weight != 0 {
			n.Weights = []float32{weight}
			n.Meshes[0].Targets = []scene.MorphTarget{{Vertices: []uint32{0}, Positions: []vec3{offset}}}
		}
	}
	s := newStage(spec, scene.Actor{Animation: scene.Loop(wave)})
	s.Advance(0.3)
	surfaces := slices.Collect(s.Surfaces())
	for joint, n := range spec.Nodes {
		in, morphed := surfaces[joint], n.Meshes[0].Positions[0].Add(offset.Mul(weights[joint]))
		near(t, fmt.Sprint("mesh ", joint), wide(in.Transform.Point(in.Mesh.Positions[0])),
			wide(must(s.Joint(s.hero, joint)).Point(morphed)))
	}
	s.holdsItsSurfaces(t)
}

func TestPalettesPosedTogetherEqualThosePosedAlone(t *testing.T) {
	var s scene.Scene
	r, m := rand.New(rand.NewPCG(1, 2)), must(scene.NewModel(figure()))
	arm, cues := must(m.Mask("arm")), []scene.Cue{{Clip: walk}, {Clip: run, At: 0.2, Fade: 0.6}}
	mixes := []scene.Mix{
		{Clips: []scene.ClipWeight{{Clip: idle, Weight: 1}, {Clip: walk, Weight: 2}, {Clip: run, Weight: 5}}},
		{Clips: only(walk), Layers: []scene.Layer{{Clip: wave, Weight: 0.75}}},
		{Clips: only(walk), Layers: []scene.Layer{{Clip: wave, Weight: 0.75, Mask: arm}}},
		{Clips: only(walk), Layers: []scene.Layer{{Clip: wave, Weight: 0.75, Mask: arm, Additive: true}}},
		{Layers: []scene.Layer{{Clip: wave, Weight: 0.75, Mask: arm}}},
	}
	characters := make([]uint32, 80)
	for i := range characters {
		characters[i] = uint32(i)
		h := must(s.AddActor(scene.Actor{Model: m, Animation: scene.Animation{Cues: cues}}))
		if kind := r.IntN(len(mixes) + 1); kind < len(mixes) { // the others keep to their schedule
			mixes[kind].Speed = 0.5 + r.Float64()
			check(s.FadeTo(h, mixes[kind], r.Float64()))
		}
	}
	var scratch rig.Scratch
	w := s.World()
	for _, time := range []float64{0.1, 0.5, 2} {
		s.Advance(time)
		size := w.PaletteSizeOf(0)
		together, alone := make([]geom.Affine, size*len(characters)), make([]geom.Affine, size)
		w.PoseAll(characters, together, &scratch)
		for i, character := range characters {
			w.Pose(character, alone, &scratch)
			if got := together[i*size:][:size]; !slices.Equal(got, alone) {
				t.Fatalf("at %v s, character %d has\n%v, not\n%v", time, i, got, alone)
			}
		}
	}
}
