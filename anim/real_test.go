package anim_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
)

// BenchmarkRealCrowd poses a crowd that plays all of a public model's clips, at different times, with matrices.
func BenchmarkRealCrowd(b *testing.B) {
	for _, name := range []string{"Fox/Fox.glb", "KayKitKnight/Knight.glb"} {
		b.Run(filepath.Dir(name), func(b *testing.B) {
			s, clips, err := assets.LoadAnimation(b.Context(), "../../shared/gltf/models/"+name)
			if err != nil {
				b.Skip(err)
			}
			var pose anim.Pose
			var phases [crowdSize]float64
			model, random, bytes := make([]geom.Affine, s.Len()), rand.New(rand.NewPCG(1, 1)), 0
			for i := range phases {
				phases[i] = 2 * random.Float64()
			}
			for _, clip := range clips {
				bytes += clip.Stats().Bytes
			}
			for frame := 0; b.Loop(); frame++ {
				now, next := float64(frame)/60, 0
				for _, phase := range &phases {
					clip := clips[next]
					clip.Sample(&pose, clip.Loop(now+phase))
					pose.Matrices(model, nil)
					if next++; next == len(clips) {
						next = 0
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*crowdSize*s.Len()), "ns/joint")
			b.ReportMetric(float64(bytes), "B/model")
		})
	}
}
