package anim_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rig"
)

// realClips returns the clips of a public model, as the renderer stores them.
func realClips(tb testing.TB, name string) (r *rig.Rig, clips []*anim.Clip, bytes int) {
	tb.Helper()
	m, _, err := assets.LoadModel(tb.Context(), "../../shared/gltf/models/"+name, assets.Options{NoImages: true,
		Unprepared: true})
	if err != nil {
		tb.Skip(err)
	}
	for i := range m.Clips() {
		clips = append(clips, m.Rigs()[1].Clip(i))
		bytes += clips[i].Stats().Bytes
	}
	return m.Rigs()[1], clips, bytes
}

// BenchmarkRealCrowd poses a crowd that plays all of a public model's clips, at different times, with matrices. Those
// go to a few buffers that stay in the cache.
func BenchmarkRealCrowd(b *testing.B) { benchmarkReal(b, new(anim.Crowd).Pose) }

// BenchmarkRealAlone does the same work one character at a time.
func BenchmarkRealAlone(b *testing.B) {
	var pose anim.Pose
	benchmarkReal(b, func(crowd []anim.Character) {
		for i := range crowd {
			crowd[i].Clip.Sample(&pose, crowd[i].Time)
			pose.Matrices(crowd[i].Matrices, nil)
		}
	})
}

func benchmarkReal(b *testing.B, pose func([]anim.Character)) {
	b.Helper()
	for _, name := range []string{"Fox/Fox.glb", "KayKitKnight/Knight.glb"} {
		b.Run(filepath.Dir(name), func(b *testing.B) {
			r, clips, bytes := realClips(b, name)
			joints, random := r.Skeleton.Len(), rand.New(rand.NewPCG(1, 1))
			crowd, phases, model := make([]anim.Character, crowdSize), [crowdSize]float64{},
				make([]geom.Affine, 8*joints)
			for i := range crowd {
				crowd[i] = anim.Character{Clip: clips[i%len(clips)], Matrices: model[i/len(clips)%8*joints:]}
				phases[i] = 2 * random.Float64()
			}
			for frame := 0; b.Loop(); frame++ {
				now := float64(frame) / 60
				for i := range crowd {
					crowd[i].Time = crowd[i].Clip.Loop(now + phases[i])
				}
				pose(crowd)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*crowdSize*joints), "ns/joint")
			b.ReportMetric(float64(bytes), "B/model")
			b.ReportMetric(float64(joints), "joints")
		})
	}
}
