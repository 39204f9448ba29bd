package rig

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/model"
)

// Root motion is the way that a clip carries a figure over the ground. It is taken out of the clip as a path, which
// is a steady stride plus a sway that is zero at both ends:
//
//	path(phase) = stride × phase + sway(phase)
//
// In a blend, each step of a clip's path counts by the clip's weight at that moment. Integrating by parts,
//
//	∫ weight d(path) = stride × ∫ weight d(phase) − ∫ sway d(weight) + weight × sway
//
// Weights and phases are straight lines in time, so the first two terms have closed forms, and the last is of the
// present alone. That needs no earlier frame, and for one clip it is just its path, repeat after repeat.

// A path is a clip's root motion.
type path struct {
	anim.Track
	length      float64
	stride      mgl64.Vec3
	sways, sums [pathSteps + 1]mgl64.Vec3 // at even steps of the phase, and their integral
}

const pathSteps = 128

func newPath(t anim.Track, length float64) *path {
	p := &path{Track: t, length: length}
	p.stride = p.at(float32(length))
	for i := 1; i <= pathSteps; i++ {
		p.sways[i] = p.sway(float64(i) / pathSteps)
		p.sums[i] = p.sums[i-1].Add(p.sways[i-1].Add(p.sways[i]).Mul(0.5 / pathSteps))
	}
	return p
}

func (p *path) sway(phase float64) mgl64.Vec3 {
	return p.at(float32(phase * p.length)).Sub(p.stride.Mul(phase))
}

// sum integrates the sway from phase 0 to any other.
func (p *path) sum(phase float64) mgl64.Vec3 {
	repeats := math.Floor(phase)
	i := min(int((phase-repeats)*pathSteps), pathSteps-1)
	share := (phase-repeats)*pathSteps - float64(i)
	last := p.sways[i].Mul(share - share*share/2).Add(p.sways[i+1].Mul(share * share / 2))
	return p.sums[pathSteps].Mul(repeats).Add(p.sums[i]).Add(last.Mul(1.0 / pathSteps))
}

func (p *path) at(time float32) mgl64.Vec3 {
	var v mgl32.Vec3
	p.Sample(v[:], time)
	return widen(v)
}

func (m *Model) sway(at moment, weight float32) mgl64.Vec3 {
	p := m.paths[at.clip]
	if p == nil {
		return mgl64.Vec3{}
	}
	return p.sway(float64(at.time) / p.length).Mul(float64(weight))
}

// strides returns the first two terms for a clip over some seconds, which may be negative, or 0 for a cut. It starts
// at a phase, and its weight goes from one value to another.
func (m *Model) strides(r role, phase, rate, seconds float64, from, to float32) mgl64.Vec3 {
	p, span, gained := m.paths[r.clip], rate*seconds, float64(to-from)
	if p == nil {
		return mgl64.Vec3{}
	}
	a, b := phase, phase+span
	if r.once {
		a, b = min(max(a, 0), 1), min(max(b, 0), 1)
	}
	if math.Abs(span) < 1e-6 {
		return p.stride.Mul((b - a) * float64(from)).Sub(p.sway(wrap(a, 1)).Mul(gained))
	}
	middle := ((a+b)/2 - phase) / span
	return p.stride.Mul((b - a) * (float64(from) + gained*middle)).Sub(p.sum(b).Sub(p.sum(a)).Mul(gained / span))
}

// travelAt sums the first two terms up to a time.
func (m *mixer) travelAt(t float64, source *Model) mgl64.Vec3 {
	sum, after := m.travel, t-m.since
	for i := range m.states {
		if v := &m.states[i]; !v.layer && source.paths != nil {
			rate, fading := m.rate(v), min(after, v.fade)
			sum = sum.Add(source.strides(v.role, v.phase, rate, fading, v.from, v.weight(fading))).
				Add(source.strides(v.role, v.phase+rate*fading, rate, after-fading, v.to, v.to))
		}
	}
	return sum
}

// travel sums the first two terms from the first cue to a time.
func (a *schedule) travel(t float64, m *Model) mgl64.Vec3 {
	if m.paths == nil || len(a.Cues) == 0 {
		return mgl64.Vec3{}
	}
	t = a.clock(t)
	if first := a.Cues[0].At; a.Period > 0 {
		repeats := math.Floor((t - first) / a.Period)
		return a.stridesTo(first+a.Period, m).Mul(repeats).Add(a.stridesTo(t-repeats*a.Period, m))
	}
	return a.stridesTo(t, m)
}

// stridesTo takes a time on the schedule's clock, within its first period.
func (a *schedule) stridesTo(t float64, m *Model) (sum mgl64.Vec3) {
	add := func(c cueAt, seconds float64, from, to float32) {
		if clip, length := m.resolve(c.Clip); length > 0 {
			phase := (c.Start + (c.time-c.At)*c.Speed) / length
			sum = sum.Add(m.strides(role{clip: clip, once: c.Once}, phase, c.Speed/length, seconds, from, to))
		}
	}
	for i := 0; i == 0 || i < len(a.Cues) && a.Cues[i].At <= t; i++ {
		cue, fade := &a.Cues[i], a.fade(i)
		seconds := min(t, a.end(i)) - cue.At
		fading := max(min(seconds, fade), 0)
		if reached := float32(1); i > 0 || a.Period > 0 {
			if fade > 0 {
				reached = float32(fading / fade)
			}
			add(cueAt{cue, cue.At}, fading, 0, reached)
			add(a.before(i, cue.At), fading, 1, 1-reached)
		}
		add(cueAt{cue, cue.At + fading}, seconds-fading, 1, 1)
	}
	return sum
}

// extractTravel moves the level part of the root joint's translation out of each clip, and into its path.
func (b *modelBuilder) extractTravel() error {
	if !b.RootMotion {
		return nil
	}
	root, err := b.rootJoint()
	if err != nil {
		return err
	}
	toModel := geom.Identity()
	for node := b.Nodes[root].Parent; node != anim.NoParent; node = b.Nodes[node].Parent {
		toModel = restMatrix(&b.Nodes[node]).Mul(toModel)
	}
	fromModel, m := toModel.Mat4().Mat3().Inv(), b.model
	b.Clips, m.paths = slices.Clone(b.Clips), map[int32]*path{}
	all, longest := m.resolve(model.AllClips)
	for c := range b.Clips {
		tracks := slices.Clone(b.Clips[c].Tracks)
		i := slices.IndexFunc(tracks, func(t anim.Track) bool { return t.Joint == root && t.Translates() })
		if i < 0 || m.clips[c].Duration == 0 {
			continue
		}
		p, t := tracks[i], &tracks[i]
		p.Times, p.Values, t.Values = slices.Clone(t.Times), slices.Clone(t.Values), slices.Clone(t.Values)
		var start mgl32.Vec3
		t.Sample(start[:], 0)
		for k := range len(t.Values) / 3 {
			value := (*mgl32.Vec3)(t.Values[3*k:])
			moved := *value
			if t.Interpolation != anim.CubicSpline || k%3 == 1 { // the others are tangents
				moved = moved.Sub(start)
			}
			moved = toModel.Vector(moved)
			moved[1] = 0
			*(*mgl32.Vec3)(p.Values[3*k:]), *value = moved, value.Sub(fromModel.Mul3x1(moved))
		}
		b.Clips[c].Tracks, m.paths[int32(c)] = tracks, newPath(p, float64(m.clips[c].Duration))
		m.clips[c].Travel = narrow(m.paths[int32(c)].stride)
		if m.paths[all] == nil {
			m.paths[all] = newPath(p, longest)
		}
	}
	return nil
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

func widen(v mgl32.Vec3) mgl64.Vec3  { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
