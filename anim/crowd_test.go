package anim_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

func TestACrowdEqualsItsCharactersPosedAlone(t *testing.T) {
	var crowd anim.Crowd // which must keep nothing stale
	randomly(t, func(t *rapid.T, r *rand.Rand) {
		s := randomSkeleton(r)
		boxes := slices.Repeat([]geom.Box{geom.Box{}.Padded(0.1)}, s.Len())
		clips := make([]*anim.Clip, 2)
		for i := range clips {
			clips[i] = must(anim.NewClip(s, anim.ClipSpec{Tracks: randomTracks(r, s), Boxes: boxes[:i*s.Len()]}))
		}
		joints, binds := make([]int, 1+r.IntN(20)), []geom.Affine(nil)
		for i := range joints {
			joints[i], binds = r.IntN(s.Len()), append(binds, geom.Translate(r.Float32(), 1,
				2).Mul(geom.Rotate(r.Float32(), mgl32.Vec3{0, 1, 0})))
		}
		skins, masks := []*anim.Skin{nil, must(anim.NewSkin(s, joints, binds))}, []*anim.Mask{nil, randomMask(r, s)}
		all := make([]anim.Character, r.IntN(150))
		for i := range all {
			kind, odd := r.IntN(6), r.IntN(8) // an odd one differs from its kind in one thing alone
			all[i] = anim.Character{
				Clip: clips[kind%2], Time: 3*r.Float32() - 0.2, Skin: skins[kind%3%2], Matrices: make([]geom.Affine,
					s.Len()+20),
			}
			for k := range kind / 2 {
				all[i].Blends = append(all[i].Blends, anim.Blend{Clip: clips[k], Time: r.Float32(),
					Weight: 1.4*r.Float32() - 0.2, Mask: masks[k]})
			}
			switch ch := &all[i]; {
			case odd == 0:
				ch.Skin = skins[1-kind%3%2]
			case odd == 1 && len(ch.Blends) > 0:
				ch.Blends[r.IntN(len(ch.Blends))].Mask = masks[r.IntN(2)]
			case odd == 2 && len(ch.Blends) > 0:
				ch.Blends[r.IntN(len(ch.Blends))].Clip = clips[r.IntN(2)]
			}
		}
		crowd.Pose(all)
		for i, ch := range all {
			var pose, other anim.Pose
			ch.Clip.Sample(&pose, ch.Time)
			for _, b := range ch.Blends {
				b.Clip.Sample(&other, b.Time)
				pose.Blend(&pose, &other, b.Weight, b.Mask)
			}
			want := make([]geom.Affine, len(ch.Matrices))
			if ch.Skin != nil {
				pose.Skin(want, ch.Skin)
			} else {
				pose.Matrices(want, nil)
			}
			if !slices.Equal(ch.Matrices, want) {
				t.Fatalf("character %d has\n%v, not\n%v", i, ch.Matrices, want)
			}
		}
		if places := testkit.Allocations(func() { crowd.Pose(all) }); len(places) > 0 {
			t.Fatalf("it allocated in %v", places)
		}
	})
}

func TestASmallClipKeepsTheSkinWithinHalfAMillimetreInAMetre(t *testing.T) {
	s, tracks := benchSkeleton(), benchTracks("mocap", 0)
	for i := range tracks {
		for k := 0; k < len(tracks[i].Values) && tracks[i].Channel == anim.Rotation; k++ {
			if k%4 < 3 { // from a twitch to a swing
				tracks[i].Values[k] *= []float32{1, 0.2, 0.02, 0.001}[(i+k%4)%4]
			}
		}
	}
	boxes := slices.Repeat([]geom.Box{geom.Box{}.Padded(0.05)}, s.Len())
	small, exact := must(anim.NewClip(s, anim.ClipSpec{Tracks: tracks, Boxes: boxes})),
		must(anim.NewClip(s, anim.ClipSpec{Tracks: tracks}))
	if a, b := small.Stats().Bytes, exact.Stats().Bytes; a > b*4/5 {
		t.Errorf("it takes %d bytes, and %d with 16 bits", a, b)
	}
	size := s.BlendBounds(boxes).Size()
	var got, want anim.Pose
	for time := float32(0); time < small.Duration(); time += 0.013 {
		small.Sample(&got, time)
		s.Rest(&want)
		for _, track := range tracks {
			local, value := want.Local(track.Joint), reference(track, time)
			switch track.Channel {
			case anim.Rotation:
				local.Rotation = mgl32.Vec4(value).Quat().Normalize()
			case anim.Translation:
				local.Translation = mgl32.Vec3(value)
			}
			want.SetLocal(track.Joint, local)
		}
		right := matrices(s, &want)
		for joint, m := range matrices(s, &got) {
			corner := boxes[joint].Corner(joint % 8)
			if off := m.Point(corner).Sub(right[joint].Point(corner)).Len(); off > 5e-4*max(size[1], size[0]/2,
				size[2]/2) {
				t.Fatalf("joint %d is %v out at %v, on a figure of %v", joint, off, time, size)
			}
		}
	}
}

// swaying returns a figure a metre tall, whose two bones sway by 8 cm. Its armature has so many units to a metre.
func swaying(units float32) (*anim.Skeleton, anim.ClipSpec) {
	armature, bone := anim.Joint{Parent: anim.NoParent, Rest: anim.At(0, 0, 0)}, anim.Joint{Rest: anim.At(0, 0, 0)}
	armature.Rest.Scale = armature.Rest.Scale.Mul(1 / units)
	r, spec := rand.New(rand.NewPCG(1, 2)), anim.ClipSpec{Boxes: []geom.Box{geom.EmptyBox()}}
	for joint := 1; joint <= 2; joint++ {
		track := anim.Track{Joint: joint}
		for key := range swayKeys {
			track.Times = append(track.Times, float32(key)/30)
			for range 3 {
				track.Values = append(track.Values, 0.08*r.Float32()*units)
			}
		}
		spec.Tracks, spec.Boxes = append(spec.Tracks, track), append(spec.Boxes, geom.Box{}.Padded(units/2))
	}
	return must(anim.NewSkeleton([]anim.Joint{armature, bone, bone})), spec
}

const swayKeys = 100

func TestAClipIsAsSmallInAnyUnits(t *testing.T) {
	for _, units := range []float32{0.01, 1, 100} {
		s, spec := swaying(units)
		small, exact := must(anim.NewClip(s, spec)), must(anim.NewClip(s, anim.ClipSpec{Tracks: spec.Tracks}))
		if saved := exact.Stats().Bytes - small.Stats().Bytes; saved != 2*3*swayKeys {
			t.Errorf("with %v units to a metre it saves %d bytes, and not one on each component", units, saved)
		}
	}
}

func TestASmallClipKeepsToAToleranceThatIsGiven(t *testing.T) {
	s, spec := swaying(1)
	for _, spec.Tolerance = range []float32{5e-5, 1e-4, 2e-4} { // the second is also the default
		var pose anim.Pose
		clip, track := must(anim.NewClip(s, spec)), spec.Tracks[0]
		for key, time := range track.Times {
			clip.Sample(&pose, time)
			if off := pose.Local(1).Translation.Sub(mgl32.Vec3(track.Values[3*key:])).Len(); off > spec.Tolerance {
				t.Fatalf("key %d is %v out, with a tolerance of %v", key, off, spec.Tolerance)
			}
		}
	}
}
