package anim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func turn(r *rand.Rand, degrees float64) mgl64.Quat {
	axis := mgl64.Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.Normalize()
	return mgl64.QuatRotate(mgl64.DegToRad(degrees), axis)
}

func quat(v []float32) mgl64.Quat {
	return mgl64.Quat{W: float64(v[3]), V: mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}}.Normalize()
}

func appendQuat(v []float32, q mgl64.Quat) []float32 {
	return append(v, float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W))
}

func degreesBetween(a mgl32.Quat, b mgl64.Quat) float64 {
	d := quat(append(a.V[:], a.W)).Mul(b.Conjugate())
	return mgl64.RadToDeg(2 * math.Atan2(d.V.Len(), math.Abs(d.W)))
}

// randomSkeleton has parents both before and after their children.
func randomSkeleton(r *rand.Rand) *anim.Skeleton {
	order := r.Perm(1 + r.IntN(40))
	joints := make([]anim.Joint, len(order))
	for rank, i := range order {
		joints[i] = anim.Joint{
			Parent: anim.NoParent, Rest: anim.At(r.Float32(), r.Float32(), 0), Weights: make([]float32, r.IntN(3)),
		}
		if rank > 0 && r.IntN(10) > 0 {
			joints[i].Parent = order[r.IntN(rank)]
		}
	}
	return must(anim.NewSkeleton(joints))
}

func randomTimes(r *rand.Rand) []float32 {
	times, even := []float32{r.Float32() / 2}, r.IntN(2) == 0
	for range r.IntN([]int{3, 12, 90}[r.IntN(3)]) {
		step := float32(0.1)
		if !even {
			step = 0.01 + r.Float32()/4
		}
		times = append(times, times[len(times)-1]+step)
	}
	return times
}

// randomTracks mixes every channel, interpolation and spacing, with constant and wide tracks.
func randomTracks(r *rand.Rand, s *anim.Skeleton) (tracks []anim.Track) {
	common, ownShare, maxTurn := randomTimes(r), r.IntN(3), []float64{10, 90}[r.IntN(2)]
	for joint := range s.Len() {
		for channel, width := range []int{3, 4, 3, len(s.Joint(joint).Weights)} {
			if r.IntN(3) == 0 {
				continue
			}
			t := anim.Track{Joint: joint, Channel: anim.Channel(channel), Times: common,
				Interpolation: anim.Interpolation(max(r.IntN(8)-5, 0))}
			if r.IntN(2) < ownShare {
				t.Times = randomTimes(r)
			}
			size := []float64{0, 0.5, 0.5, 0.5}[r.IntN(4)]
			if t.Channel == anim.Translation && r.IntN(8) == 0 {
				size = 100
			}
			q := turn(r, 360*r.Float64())
			for range t.Times {
				var value, tangent []float32
				for range width {
					value = append(value, float32(0.75+size*r.Float64()))
					tangent = append(tangent, float32(size*r.NormFloat64()))
				}
				if t.Channel == anim.Rotation {
					q = q.Mul(turn(r, 2*size*maxTurn*r.Float64()))
					if t.Interpolation != anim.CubicSpline {
						q = q.Scale(float64(1 - 2*r.IntN(2)))
					}
					value = appendQuat(nil, q)
				}
				if t.Interpolation == anim.CubicSpline {
					value = slices.Concat(tangent, value, tangent)
				}
				t.Values = append(t.Values, value...)
			}
			tracks = append(tracks, t)
		}
	}
	return tracks
}

// reference evaluates a track as the glTF specification's appendix C does.
func reference(t anim.Track, time float32) []float32 {
	key, s, span := 0, 0.0, 0.0
	for key+1 < len(t.Times) && t.Times[key+1] <= time {
		key++
	}
	next := min(key+1, len(t.Times)-1)
	if next > key && time > t.Times[key] && t.Interpolation != anim.Step {
		span = float64(t.Times[next]) - float64(t.Times[key])
		s = (float64(time) - float64(t.Times[key])) / span
	}
	n := len(t.Values) / len(t.Times)
	a, b := t.Values[key*n:][:n], t.Values[next*n:][:n]
	var out []float32
	switch {
	case t.Interpolation == anim.CubicSpline:
		n /= 3
		for i := range n {
			out = append(out, float32((2*s*s*s-3*s*s+1)*float64(a[n+i])+span*(s*s*s-2*s*s+s)*float64(a[2*n+i])+
				(3*s*s-2*s*s*s)*float64(b[n+i])+span*(s*s*s-s*s)*float64(b[i])))
		}
	case t.Channel == anim.Rotation:
		qa, qb := quat(a), quat(b)
		if qa.Dot(qb) < 0 {
			qb = qb.Scale(-1)
		}
		angle := max(math.Acos(min(qa.Dot(qb), 1)), 1e-9)
		out = appendQuat(nil, qa.Scale(math.Sin((1-s)*angle)).Add(qb.Scale(math.Sin(s*angle))).Normalize())
	default:
		for i := range n {
			out = append(out, float32(float64(a[i])*(1-s)+float64(b[i])*s))
		}
	}
	return out
}

func randomly(t *testing.T, property func(t *rapid.T, r *rand.Rand)) {
	t.Helper()
	testkit.CheckProperty(t, func(t *rapid.T) { property(t, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))) })
}

func near(got, want []float32, tolerance float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return mgl32.Abs(a-b) <= tolerance })
}

func TestSampleMatchesTheSpecification(t *testing.T) {
	randomly(t, func(t *rapid.T, r *rand.Rand) {
		s := randomSkeleton(r)
		tracks := randomTracks(r, s)
		clip := must(anim.NewClip(s, anim.ClipSpec{Tracks: tracks}))
		for i := range 20 {
			pose := anim.Pose{Portable: i%2 == 0}
			time := (r.Float32()*1.2 - 0.1) * clip.Duration()
			if len(tracks) > 0 && i%4 > 1 { // on a key, or just before it
				times := tracks[r.IntN(len(tracks))].Times
				time = math.Nextafter32(times[r.IntN(len(times))], float32(r.IntN(2))*100)
			}
			clip.Sample(&pose, time)
			for _, track := range tracks {
				local, want := pose.Local(track.Joint), reference(track, time)
				if track.Channel == anim.Rotation {
					off := degreesBetween(local.Rotation, quat(want))
					if off > 0.01 || mgl32.Abs(local.Rotation.Len()-1) > 1e-5 {
						t.Fatalf("joint %d at %v: %v is %v° off", track.Joint, time, local.Rotation, off)
					}
				} else if got := [][]float32{
					local.Translation[:], nil, local.Scale[:], pose.Weights(track.Joint),
				}[track.Channel]; !near(got, want, 1.2e-4) {
					t.Fatalf("joint %d channel %d at %v: got %v, want %v", track.Joint, track.Channel, time, got, want)
				}
			}
		}
	})
}

func TestRotationErrorByAngle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	s := must(anim.NewSkeleton([]anim.Joint{{Parent: anim.NoParent}}))
	for degrees := 0.5; degrees < 180; degrees += 0.5 {
		limit := 0.01
		if degrees > 90 {
			limit = 0.05
		}
		for range 10 {
			q := turn(r, 360*r.Float64())
			track := anim.Track{
				Channel: anim.Rotation, Times: []float32{0, 1},
				Values: appendQuat(appendQuat(nil, q), q.Mul(turn(r, degrees))),
			}
			clip := must(anim.NewClip(s, anim.ClipSpec{Tracks: []anim.Track{track}}))
			for i := range 41 {
				pose, time := anim.Pose{Portable: i%2 == 0}, float32(i)/40
				clip.Sample(&pose, time)
				if off := degreesBetween(pose.Local(0).Rotation, quat(reference(track, time))); off > limit {
					t.Fatalf("keys %v° apart are %v° off at %v", degrees, off, time)
				}
			}
		}
	}
}

func matrices(s *anim.Skeleton, p *anim.Pose) []geom.Affine {
	m := make([]geom.Affine, s.Len())
	p.Matrices(m, nil)
	return m
}

func sameMatrix(a, b geom.Affine, share float32) bool {
	return near(a[:], b[:], share*max(1, slices.Max(b[:]), -slices.Min(b[:])))
}

func randomMask(r *rand.Rand, s *anim.Skeleton) *anim.Mask {
	shares := make([]float32, s.Len())
	for i := range shares {
		shares[i] = r.Float32()
	}
	return []*anim.Mask{nil, must(anim.NewMask(s, shares))}[r.IntN(2)]
}

func TestVectorKernelsEqualTheirTwins(t *testing.T) {
	randomly(t, func(t *rapid.T, r *rand.Rand) {
		s := randomSkeleton(r)
		clip := must(anim.NewClip(s, anim.ClipSpec{Tracks: randomTracks(r, s)}))
		joints, binds := r.Perm(s.Len()), make([]geom.Affine, s.Len())
		for i := range binds {
			binds[i] = geom.Rotate(r.Float32(), mgl32.Vec3{0, 1, 0}).Mul(geom.Translate(1, 2, r.Float32()))
		}
		skin, mask := must(anim.NewSkin(s, joints, binds)), randomMask(r, s)
		t0, t1, weight, root := r.Float32(), r.Float32(), r.Float32(), binds[0]
		var results [2][]geom.Affine
		for i := range results {
			a, b := anim.Pose{Portable: i == 0}, anim.Pose{Portable: i == 0}
			clip.Sample(&a, t0)
			clip.Sample(&b, t1)
			a.Blend(&a, &b, weight, mask)
			results[i] = make([]geom.Affine, 2*s.Len())
			a.Matrices(results[i], &root)
			a.Skin(results[i][s.Len():], skin)

			model := matrices(s, &a)
			for j := range s.Len() {
				want := a.Local(j).Matrix()
				if parent := s.Joint(j).Parent; parent != anim.NoParent {
					want = model[parent].Mul(want)
				}
				if !sameMatrix(results[i][j], root.Mul(want), 1e-4) ||
					!sameMatrix(results[i][s.Len()+j], model[joints[j]].Mul(binds[j]), 1e-4) {
					t.Fatalf("joint %d has the wrong matrix", j)
				}
			}
		}
		for i := range results[0] {
			if !sameMatrix(results[0][i], results[1][i], 5e-5) {
				t.Fatalf("matrix %d: Go gives %v, vector code %v", i, results[0][i], results[1][i])
			}
		}
	})
}

func TestAReusedPoseKeepsNothingStale(t *testing.T) {
	randomly(t, func(t *rapid.T, r *rand.Rand) {
		s := randomSkeleton(r)
		clips := []*anim.Clip{
			must(anim.NewClip(s, anim.ClipSpec{Tracks: randomTracks(r, s)})),
			must(anim.NewClip(s, anim.ClipSpec{Tracks: slices.DeleteFunc(randomTracks(r, s), func(t anim.Track) bool {
				return t.Joint > 0
			})})),
		}
		var reused, other anim.Pose
		for range 30 {
			var fresh anim.Pose
			clip, time := clips[r.IntN(2)], r.Float32()
			clip.Sample(&reused, time)
			clip.Sample(&fresh, time)
			if !slices.Equal(matrices(s, &reused), matrices(s, &fresh)) {
				t.Fatal("the reused pose differs")
			}
			clips[0].Sample(&other, time)
			switch r.IntN(5) {
			case 0:
				reused.SetLocal(r.IntN(s.Len()), anim.At(9, 9, 9))
			case 1:
				reused.Blend(&reused, &other, 0.5, nil)
			case 2:
				s.Rest(&reused)
			}
		}
	})
}

func TestBoundsHoldEveryPoseAndBlend(t *testing.T) {
	randomly(t, func(t *rapid.T, r *rand.Rand) {
		s := randomSkeleton(r)
		for s.Len() > 10 {
			s = randomSkeleton(r)
		}
		clip := must(anim.NewClip(s, anim.ClipSpec{Tracks: randomTracks(r, s)}))
		other := must(anim.NewClip(s, anim.ClipSpec{Tracks: randomTracks(r, s)}))
		boxes := slices.Repeat([]geom.Box{geom.EmptyBox()}, s.Len())
		joint, point := r.IntN(s.Len()), mgl32.Vec3{r.Float32(), 2, -r.Float32()}
		boxes[joint].AddPoint(point)
		own := clip.Bounds(boxes).Padded(1e-4)
		wide := s.BlendBounds(boxes, clip, other).Padded(1e-4)
		var a, b anim.Pose
		for range 100 {
			clip.Sample(&a, r.Float32()*clip.Duration())
			if p := matrices(s, &a)[joint].Point(point); !own.Contains(&geom.Box{Min: p, Max: p}) {
				t.Fatalf("%v is outside the clip's bounds %v", p, own)
			}
			other.Sample(&b, r.Float32()*other.Duration())
			a.Blend(&a, &b, r.Float32(), randomMask(r, s))
			if p := matrices(s, &a)[joint].Point(point); !wide.Contains(&geom.Box{Min: p, Max: p}) {
				t.Fatalf("%v is outside the blend's bounds %v", p, wide)
			}
		}
	})
}

func slide(times []float32, xs ...float32) *anim.Clip {
	s := must(anim.NewSkeleton([]anim.Joint{{Parent: anim.NoParent, Rest: anim.At(7, 0, 0)}}))
	track := anim.Track{Times: times}
	for _, x := range xs {
		track.Values = append(track.Values, x, 0, 0)
	}
	return must(anim.NewClip(s, anim.ClipSpec{Tracks: []anim.Track{track}}))
}

func TestOddClipsAndTimes(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	two, jump := slide([]float32{1, 2}, 3, 5), slide([]float32{0, 1, 1, 2}, 0, 1, 5, 6)
	gapped := slide([]float32{0, 1, 2, 6, 7}, 0, 1, 3, 7, 8)
	for name, c := range map[string]struct {
		clip       *anim.Clip
		time, want float32
	}{
		"no keys": {slide(nil), 1, 7}, "one key": {slide([]float32{2}, 3), 0, 3},
		"no length": {slide([]float32{0, 0}, 1, 2), 0, 2}, "NaN": {two, nan, 3},
		"infinity": {two, inf, 5}, "minus infinity": {two, -inf, 3},
		"before a jump": {jump, 0.5, 0.5}, "on a jump": {jump, 1, 5},
		"looped": {two, two.Loop(1e9 + 1.5), 4}, "reversed": {two, two.Loop(-0.25), 4.5},
		"looped NaN": {two, two.Loop(math.NaN()), 3}, "looped infinity": {two, two.Loop(math.Inf(1)), 3},
		"in a gap": {gapped, 4, 5}, "after a gap": {gapped, 6.5, 7.5},
		"a long path": {slide([]float32{0, 1, 2}, 0, 0.123, 5000), 1, 0.123},
	} {
		var pose anim.Pose
		c.clip.Sample(&pose, c.time)
		if got := pose.Local(0).Translation[0]; !(mgl32.Abs(got-c.want) < 1e-4) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	var pose anim.Pose
	empty := must(anim.NewClip(must(anim.NewSkeleton(nil)), anim.ClipSpec{}))
	empty.Sample(&pose, empty.Loop(3))
	pose.Blend(&pose, &pose, 0.5, nil)
	pose.Matrices(nil, &geom.Affine{})
}

func TestBlendFollowsTheMask(t *testing.T) {
	s := must(anim.NewSkeleton([]anim.Joint{{Parent: anim.NoParent}, {Weights: []float32{0}}}))
	var a, b, mix anim.Pose
	s.Rest(&a)
	s.Rest(&b)
	moved := anim.At(8, 0, 0)
	moved.Rotation = mgl32.QuatRotate(1, mgl32.Vec3{0, 1, 0}).Scale(-1)
	b.SetLocal(0, moved)
	b.SetLocal(1, moved)
	b.Weights(1)[0] = 1
	mix.Blend(&a, &b, 0.5, must(anim.NewMask(s, []float32{1, 0.5})))
	if mix.Local(0).Translation[0] != 4 || mix.Local(1).Translation[0] != 2 || mix.Weights(1)[0] != 0.25 ||
		degreesBetween(mix.Local(0).Rotation, mgl64.QuatRotate(0.5, mgl64.Vec3{0, 1, 0})) > 1e-3 {
		t.Errorf("got %v and %v", mix.Local(0), mix.Local(1))
	}
}

func TestUnrelatedKeyTimesDoNotMultiplyMemory(t *testing.T) {
	const joints, keys = 500, 40
	r := rand.New(rand.NewPCG(3, 4))
	s := must(anim.NewSkeleton(slices.Repeat([]anim.Joint{{Parent: anim.NoParent}}, joints)))
	var tracks []anim.Track
	for joint := range joints {
		track := anim.Track{Joint: joint, Channel: anim.Rotation}
		for key := range keys {
			track.Times = append(track.Times, float32(key)+r.Float32())
			track.Values = appendQuat(track.Values, turn(r, 30))
		}
		tracks = append(tracks, track)
	}
	if got := must(anim.NewClip(s, anim.ClipSpec{Tracks: tracks})).Stats().Bytes; got > 24*joints*keys {
		t.Errorf("%d bytes for %d keys", got, joints*keys)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	s := slide(nil).Skeleton()
	clip := func(track anim.Track) error {
		_, err := anim.NewClip(s, anim.ClipSpec{Tracks: []anim.Track{track}})
		return err
	}
	_, cycle := anim.NewSkeleton([]anim.Joint{{Parent: 1}, {Parent: 0}})
	_, orphan := anim.NewSkeleton([]anim.Joint{{Parent: 4}})
	for want, err := range map[string]error{
		"cycle": cycle, "parent 4": orphan, "joint 3": clip(anim.Track{Joint: 3}),
		"need 3 numbers": clip(anim.Track{Times: []float32{0}}),
		"backwards":      clip(anim.Track{Times: []float32{1, 0}, Values: make([]float32, 6)}),
		"NaN":            clip(anim.Track{Times: []float32{float32(math.NaN())}, Values: make([]float32, 3)}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestPlayingDoesNotAllocate(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	s := randomSkeleton(r)
	clip := must(anim.NewClip(s, anim.ClipSpec{Tracks: randomTracks(r, s)}))
	skin := must(anim.NewSkin(s, []int{0}, make([]geom.Affine, 1)))
	for _, portable := range []bool{false, true} {
		pose, out := anim.Pose{Portable: portable}, make([]geom.Affine, s.Len())
		n := testing.AllocsPerRun(10, func() {
			root := geom.Identity()
			clip.Sample(&pose, r.Float32())
			pose.Blend(&pose, &pose, 0.5, nil)
			pose.Matrices(out, &root)
			pose.Skin(out, skin)
		})
		if n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}
