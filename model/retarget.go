package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
)

// A channelOf names one channel of a node.
type channelOf struct {
	node    int
	channel anim.Channel
}

// A localPose gives the local transform of any node of the first rig.
type localPose func(node int) anim.Transform

// retarget returns tracks of rotations, translations and scales for the second rig, that do what some do to the first.
func (r *retargeter) retarget(tracks []anim.Track) (made []anim.Track) {
	have := map[channelOf]*anim.Track{}
	for i, t := range slices.Backward(tracks) {
		if len(t.Times) > 0 {
			have[channelOf{t.Joint, t.Channel}] = &tracks[i]
		}
	}
	for _, j := range r.joints {
		twin, rest := r.twins[j], r.to.local(j)
		up, down, common := r.from.paths(r.twinOf(r.parents[j]), twin)
		tracksOf := func(channel anim.Channel, nodes ...int) (list []*anim.Track) {
			for _, node := range nodes {
				if t := have[channelOf{node, channel}]; t != nil {
					list = append(list, t)
				}
			}
			return list
		}
		add := func(channel anim.Channel, inputs []*anim.Track, value func(localPose) []float32) {
			t := r.derive(inputs, channel, value)
			if t.Joint = j; len(inputs) > 0 && channel == anim.Rotation || !staysAt(&t, valuesOf(&rest, channel)) {
				made = append(made, t)
			}
		}
		between := slices.Concat(up, down)
		add(anim.Rotation, tracksOf(anim.Rotation, between...), func(pose localPose) []float32 {
			return valuesOf(&anim.Transform{Rotation: r.rotation(j, up, down, pose)}, anim.Rotation)
		})
		moves := slices.Concat(tracksOf(anim.Translation, between...), tracksOf(anim.Rotation,
			between[:max(len(between)-1, 0)]...))
		if len(moves) > 0 && len(up) == 0 && (r.trunk[j] || len(down) == 1 ||
			slices.ContainsFunc(moves, (*anim.Track).Translates)) {
			add(anim.Translation, moves, func(pose localPose) []float32 {
				return new(r.translation(j, common, down, pose))[:]
			})
		}
		if scales := tracksOf(anim.Scale, twin); len(scales) > 0 {
			add(anim.Scale, scales, func(pose localPose) []float32 { return new(r.scale(j, pose))[:] })
		}
	}
	return made
}

// rotation returns a joint's local one. Its twin is down a path from an ancestor, and its parent's twin up another.
func (r *retargeter) rotation(joint int, up, down []int, pose localPose) mgl32.Quat {
	along := func(path []int) mgl32.Quat {
		q := mgl32.QuatIdent()
		for _, node := range path {
			q = q.Mul(pose(node).Rotation)
		}
		return q
	}
	parent := r.parents[joint]
	helpers := r.to.rotation(parent).Conjugate().Mul(r.to.rotation(r.to.nodes[joint].Parent))
	return along(up).Mul(r.correction(parent)).Mul(helpers).Conjugate().Mul(along(down)).Mul(r.corrections[joint])
}

func (r *retargeter) correction(joint int) mgl32.Quat {
	if joint < 0 {
		return mgl32.QuatIdent()
	}
	return r.corrections[joint]
}

// translation returns a joint's local one. The trunk goes where its twin does, in proportion. Any other joint keeps its
// own bone, and moves only by as much as its twin does from rest.
func (r *retargeter) translation(joint, top int, down []int, pose localPose) mgl32.Vec3 {
	matrix, parent := r.from.matrix(top), r.parents[joint]
	for _, node := range down {
		matrix = matrix.Mul(pose(node).Matrix())
	}
	start, origin := r.twins[joint], joint
	if r.trunk[joint] {
		start, origin = top, parent
	}
	turn := r.to.rotation(parent).Mul(r.from.rotation(top).Mul(r.correction(parent)).Conjugate())
	moved := matrix.Position().Sub(r.from.matrix(start).Position())
	at := r.to.matrix(origin).Position().Add(turn.Rotate(moved).Mul(r.size))
	at[1] += r.lifts[joint]
	above := r.to.matrix(r.to.nodes[joint].Parent)
	return above.Mat4().Mat3().Inv().Mul3x1(at.Sub(above.Position()))
}

// scale returns a joint's local one. Each axis grows as the nearest of its twin's does.
func (r *retargeter) scale(joint int, pose localPose) mgl32.Vec3 {
	scale, axes := r.to.local(joint).Scale, r.corrections[joint].Mat4()
	now, rest := pose(r.twins[joint]).Scale, r.from.local(r.twins[joint]).Scale
	for i := range scale {
		nearest := 0
		for k := range 3 {
			if mgl32.Abs(axes.At(k, i)) > mgl32.Abs(axes.At(nearest, i)) {
				nearest = k
			}
		}
		scale[i] = cmp.Or(scale[i], 1) * now[nearest] / cmp.Or(rest[nearest], 1)
	}
	return scale
}

// derive makes a track from a function of some others. Of one track of the same channel the function is affine, so its
// keys and tangents carry over exactly. Otherwise it is sampled.
func (r *retargeter) derive(inputs []*anim.Track, channel anim.Channel, value func(localPose) []float32) anim.Track {
	width := len(valuesOf(&anim.Transform{}, channel))
	with := func(set func(t *anim.Track, dst []float32)) []float32 {
		return value(func(node int) anim.Transform {
			local := r.from.local(node)
			for _, t := range inputs {
				if values := valuesOf(&local, t.Channel); t.Joint == node {
					set(t, values)
					setValues(&local, t.Channel, values)
				}
			}
			return local
		})
	}
	made := anim.Track{Channel: channel, Times: []float32{0}}
	if len(inputs) == 1 && inputs[0].Channel == channel {
		made.Times, made.Interpolation = inputs[0].Times, inputs[0].Interpolation
		zero := with(func(_ *anim.Track, dst []float32) { clear(dst) })
		for k := range len(inputs[0].Values) / width {
			values := with(func(t *anim.Track, dst []float32) { copy(dst, t.Values[k*width:]) })
			for i := 0; i < width && made.Interpolation == anim.CubicSpline && k%3 != 1; i++ {
				values[i] -= zero[i]
			}
			made.Values = append(made.Values, values...)
		}
		return made
	}
	for _, t := range inputs {
		for i, time := range t.Times {
			made.Times = append(made.Times, time)
			for k := float32(1); k < 4 && i > 0 && t.Interpolation == anim.CubicSpline; k++ {
				made.Times = append(made.Times, time-k/4*(time-t.Times[i-1]))
			}
			if t.Interpolation == anim.Step {
				made.Times = append(made.Times, max(math.Nextafter32(time, -1), 0))
			}
		}
	}
	slices.Sort(made.Times)
	made.Times = slices.Compact(made.Times)
	for _, time := range made.Times {
		made.Values = append(made.Values, with(func(t *anim.Track, dst []float32) { t.Sample(dst, time) })...)
	}
	return made
}

func valuesOf(t *anim.Transform, channel anim.Channel) []float32 {
	q := t.Rotation
	return slices.Clone([...][]float32{
		anim.Translation: t.Translation[:], anim.Rotation: {q.V[0], q.V[1], q.V[2], q.W}, anim.Scale: t.Scale[:],
	}[channel])
}

func setValues(t *anim.Transform, channel anim.Channel, values []float32) {
	switch channel {
	case anim.Translation:
		t.Translation = mgl32.Vec3(values)
	case anim.Rotation:
		t.Rotation = mgl32.Vec4(values).Quat()
	default:
		t.Scale = mgl32.Vec3(values)
	}
}

// staysAt reports whether all of a track's keys are one value, to within exporters' noise.
func staysAt(t *anim.Track, value []float32) bool {
	noise := 1e-5 * max(slices.Max(value), -slices.Min(value))
	for i, v := range t.Values {
		if mgl32.Abs(v-value[i%len(value)]) > noise {
			return false
		}
	}
	return true
}
