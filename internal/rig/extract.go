package rig

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// Captured loops never quite close. A turn or a climb less than these would only make a straight walk drift.
const (
	leastTurn  = 5 * math.Pi / 180
	leastClimb = 0.03 // of the root's height
	// A clip is a loop if each joint ends within this angle of where it began. One that is not, such as a fall, keeps
	// its turn and its height.
	loopAngle = 20 * math.Pi / 180
)

// extractTravel moves the root motion out of each clip, and into its path.
func (b *modelBuilder) extractTravel() error {
	if !b.RootMotion {
		return nil
	}
	root, err := b.rootJoint()
	if err != nil {
		return err
	}
	toModel, m := geom.Identity(), b.model
	for node := b.Nodes[root].Parent; node != anim.NoParent; node = b.Nodes[node].Parent {
		toModel = restMatrix(&b.Nodes[node]).Mul(toModel)
	}
	b.Clips, m.paths = slices.Clone(b.Clips), map[int32]*path{}
	all, longest := m.resolve(model.AllClips)
	for c := range b.Clips {
		e := extractor{
			tracks: slices.Clone(b.Clips[c].Tracks), length: m.clips[c].Duration, root: root,
			toModel: toModel, fromModel: toModel.Mat4().Mat3().Inv(),
		}
		if e.length == 0 {
			continue
		}
		progress, t := e.extract(b.Nodes[root].Rest)
		if t == (twist{}) {
			continue
		}
		b.Clips[c].Tracks, m.paths[int32(c)] = e.tracks, newPath(progress, t, float64(e.length))
		m.clips[c].Travel, m.clips[c].Turn = narrow(following(t).By), float32(t[3])
		if m.paths[all] == nil {
			m.paths[all] = newPath(progress, t, longest)
		}
	}
	return nil
}

// An extractor works on one clip.
type extractor struct {
	tracks             []anim.Track
	length             float32
	root               int
	toModel            geom.Affine // from the root's parent
	fromModel          mgl32.Mat3
	position, rotation int // the root's tracks
	times              []float32
}

// extract returns the clip's twist and its progress along that, and takes them out of its tracks.
func (e *extractor) extract(rest anim.Transform) (progress anim.Track, t twist) {
	q := cmp.Or(rest.Rotation, mgl32.QuatIdent())
	e.position, e.rotation = e.find(anim.Translation, rest.Translation[:]), e.find(anim.Rotation, append(q.V[:], q.W))
	for i := range pathSteps + 1 {
		e.times = append(e.times, e.length*float32(i)/pathSteps)
	}
	start, end := e.at(0), e.at(e.length)
	if turn, loops := e.turn(); loops {
		t[1], t[3] = end[1]-start[1], turn
		if math.Abs(t[1]) < leastClimb*math.Abs(start[1])+1e-6*start.Len() {
			t[1] = 0
		}
		if math.Abs(t[3]) < leastTurn {
			t[3] = 0
		}
	}
	// The last moment settles the velocity, unless the clip goes round a whole circle. Then it is by least squares.
	var sum, squares complex128
	var farthest float64
	for i, time := range e.times {
		phase, at, weight := float64(time/e.length), e.at(time), complex(1+1e12*float64(i/pathSteps), 0)
		chord := complex(phase, 0) * arc(t[3]*phase)
		moved := level(at[0], at[2]) - level(start[0], start[2])*cmplx.Rect(1, t[3]*phase)
		sum, squares = sum+weight*cmplx.Conj(chord)*moved, squares+weight*cmplx.Conj(chord)*chord
		farthest = max(farthest, cmplx.Abs(moved))
	}
	velocity := sum / squares
	t[0], t[2] = imag(velocity), real(velocity)
	switch straight := t[1] == 0 && t[3] == 0; {
	case straight && cmplx.Abs(velocity) <= 1e-4*farthest:
		return progress, twist{}
	case straight && cmplx.Abs(velocity) > farthest/2:
		return e.takeStraight(narrow(t.Vec3())), t
	}
	e.takeSteady(t)
	return anim.Track{Times: []float32{0, e.length}, Values: []float32{0, 0, 0, 1, 0, 0}}, t
}

// find returns the place of one of the root's tracks, and adds a constant one if there is none.
func (e *extractor) find(channel anim.Channel, rest []float32) int {
	i := slices.IndexFunc(e.tracks, func(t anim.Track) bool {
		return t.Joint == e.root && t.Channel == channel &&
			len(t.Times) > 0
	})
	if i < 0 {
		i, e.tracks = len(e.tracks), append(e.tracks, anim.Track{Joint: e.root, Channel: channel, Times: []float32{0},
			Values: rest})
	}
	return i
}

// at returns where the root is in the model.
func (e *extractor) at(time float32) mgl64.Vec3 {
	var v mgl32.Vec3
	e.tracks[e.position].Sample(v[:], time)
	return widen(e.toModel.Point(v))
}

func rotationAt(t *anim.Track, time float32) mgl32.Quat {
	var v mgl32.Vec4
	t.Sample(v[:], time)
	return v.Quat()
}

// up returns the axis, for the root's parent, about which a turn is one about the model's Y.
func (e *extractor) up() mgl32.Vec3 {
	return spatial.Unit(e.fromModel.Col(1)).Mul(float32(math.Copysign(1, float64(e.fromModel.Det()))))
}

// turn returns how far the root turns about the vertical, and whether the clip is a loop but for that.
func (e *extractor) turn() (turn float64, loops bool) {
	root, up := &e.tracks[e.rotation], e.up()
	for _, time := range e.times {
		since := rotationAt(root, time).Mul(rotationAt(root, 0).Conjugate())
		turn += math.Remainder(2*math.Atan2(float64(since.V.Dot(up)), float64(since.W))-turn, 2*math.Pi)
	}
	for i := range e.tracks {
		if t := &e.tracks[i]; t.Channel == anim.Rotation && len(t.Times) > 0 {
			first := rotationAt(t, 0)
			if t.Joint == e.root {
				first = mgl32.QuatRotate(float32(turn), up).Mul(first)
			}
			if math.Abs(float64(first.Dot(rotationAt(t, e.length)))) < math.Cos(loopAngle/2) {
				return 0, false
			}
		}
	}
	return turn, true
}

// takeStraight takes out all that the root moves along a stride, and returns that as progress.
func (e *extractor) takeStraight(stride mgl32.Vec3) anim.Track {
	t := &e.tracks[e.position]
	progress := *t
	progress.Times, progress.Values, t.Values = slices.Clone(t.Times), make([]float32, len(t.Values)),
		slices.Clone(t.Values)
	var start mgl32.Vec3
	t.Sample(start[:], 0)
	for k := range len(t.Values) / 3 {
		value := (*mgl32.Vec3)(t.Values[3*k:])
		moved := *value
		if t.Interpolation != anim.CubicSpline || k%3 == 1 { // the others are tangents
			moved = moved.Sub(start)
		}
		progress.Values[3*k] = e.toModel.Vector(moved).Dot(stride) / stride.LenSqr()
		*value = value.Sub(e.fromModel.Mul3x1(stride.Mul(progress.Values[3*k])))
	}
	return progress
}

// takeSteady takes out a twist that is followed at an even pace.
func (e *extractor) takeSteady(t twist) {
	times := slices.Concat(e.times, e.tracks[e.position].Times, e.tracks[e.rotation].Times)
	slices.Sort(times)
	times = slices.Compact(times)
	position := anim.Track{Joint: e.root, Channel: anim.Translation, Times: times}
	rotation := anim.Track{Joint: e.root, Channel: anim.Rotation, Times: times}
	for _, time := range times {
		back := following(t.Mul(-float64(time / e.length)))
		at := e.fromModel.Mul3x1(narrow(back.then(Travel{By: e.at(time)}).By).Sub(e.toModel.Position()))
		q := mgl32.QuatRotate(float32(back.Turn), e.up()).Mul(rotationAt(&e.tracks[e.rotation], time))
		position.Values, rotation.Values = append(position.Values, at[:]...), append(rotation.Values, q.V[0], q.V[1],
			q.V[2], q.W)
	}
	e.tracks[e.position] = position
	if t[3] != 0 {
		e.tracks[e.rotation] = rotation
	}
}

func (b *modelBuilder) rootJoint() (int, error) {
	if b.RootJoint != "" {
		return findNamed("joint", b.RootJoint, b.Nodes, func(n model.Node) string { return n.Name })
	}
	root := -1
	for _, clip := range b.Clips {
		for i := range clip.Tracks {
			if t := &clip.Tracks[i]; (root < 0 || b.depth[t.Joint] < b.depth[root]) && t.Translates() {
				root = t.Joint
			}
		}
	}
	if root < 0 {
		return 0, errors.New("root motion is asked for, but no clip moves any joint from place to place")
	}
	return root, nil
}
