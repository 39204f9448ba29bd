package rig

import (
	"math"
	"math/cmplx"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// Root motion is the way that a clip carries a figure along. It is taken out of the clip as a screw motion, which is a
// steady stride, climb and turn. A twist is the rate of that. The figure may hurry or lag along it, by a sway that is
// zero at both ends of the clip:
//
//	path(phase) = twist × phase + sway(phase)
//
// In a blend, each step of a clip's path counts by the clip's weight at that moment. Integrating by parts,
//
//	∫ weight d(path) = twist × ∫ weight d(phase) − ∫ sway d(weight) + weight × sway
//
// Weights and phases are straight lines in time, so the first two terms have closed forms, and the last is of the
// present alone. That needs no earlier frame, and for one clip it is just its path, repeat after repeat. Twists add
// only while their mix is steady, so a fade is taken in steps.

// A twist is a velocity along the figure's own axes, and a rate of turning about Y.
type twist = mgl64.Vec4

// A Travel is a move, and then a turn about Y in radians.
type Travel struct {
	By   mgl64.Vec3
	Turn float64
}

// level returns a vector's X and Z as a complex number, which a turn about Y multiplies.
func level(x, z float64) complex128 { return complex(z, x) }

// arc returns what a level velocity is multiplied by, to give the chord of a path that turns by an angle.
func arc(turn float64) complex128 {
	if math.Abs(turn) < 1e-9 {
		return 1
	}
	return cmplx.Rect(2*math.Sin(turn/2)/turn, turn/2)
}

// following returns where a twist leads.
func following(t twist) Travel {
	chord := level(t[0], t[2]) * arc(t[3])
	return Travel{mgl64.Vec3{imag(chord), t[1], real(chord)}, t[3]}
}

func (a Travel) then(b Travel) Travel {
	step := level(b.By[0], b.By[2]) * cmplx.Rect(1, a.Turn)
	return Travel{a.By.Add(mgl64.Vec3{imag(step), b.By[1], real(step)}), a.Turn + b.Turn}
}

// times returns so many repeats, by the sum of a geometric series.
func (a Travel) times(n float64) Travel {
	turn := math.Remainder(a.Turn, 2*math.Pi)
	sum := level(a.By[0], a.By[2]) * complex(n, 0) * arc(n*turn) / arc(turn)
	return Travel{mgl64.Vec3{imag(sum), n * a.By[1], real(sum)}, n * a.Turn}
}

// Transform returns it as a matrix.
func (a Travel) Transform() geom.Affine {
	return geom.Translate(narrow(a.By).Elem()).Mul(geom.Rotate(float32(math.Mod(a.Turn, 2*math.Pi)),
		mgl32.Vec3{0, 1, 0}))
}

// A path is a clip's root motion.
type path struct {
	progress    anim.Track // its X runs from 0 to 1
	length      float64
	twist       twist
	sways, sums [pathSteps + 1]twist // at even steps of the phase, and their integral
}

const pathSteps = 128

func newPath(progress anim.Track, t twist, length float64) *path {
	p := &path{progress: progress, twist: t, length: length}
	for i := 1; i <= pathSteps; i++ {
		p.sways[i] = p.sway(float64(i) / pathSteps)
		p.sums[i] = p.sums[i-1].Add(p.sways[i-1].Add(p.sways[i]).Mul(0.5 / pathSteps))
	}
	return p
}

func (p *path) sway(phase float64) twist {
	var v mgl32.Vec3
	p.progress.Sample(v[:], float32(phase*p.length))
	return p.twist.Mul(float64(v[0]) - phase)
}

// sum integrates the sway from phase 0 to any other.
func (p *path) sum(phase float64) twist {
	repeats := math.Floor(phase)
	i := min(int((phase-repeats)*pathSteps), pathSteps-1)
	share := (phase-repeats)*pathSteps - float64(i)
	last := p.sways[i].Mul(share - share*share/2).Add(p.sways[i+1].Mul(share * share / 2))
	return p.sums[pathSteps].Mul(repeats).Add(p.sums[i]).Add(last.Mul(1.0 / pathSteps))
}

func (m *Model) sway(at moment, weight float32) twist {
	p := m.paths[at.clip]
	if p == nil {
		return twist{}
	}
	return p.sway(float64(at.time) / p.length).Mul(float64(weight))
}

// strides returns the first two terms for a clip over some seconds, which may be negative, or 0 for a cut. It starts
// at a phase, and its weight goes from one value to another.
func (m *Model) strides(r role, phase, rate, seconds float64, from, to float32) twist {
	p, span, gained := m.paths[r.clip], rate*seconds, float64(to-from)
	if p == nil {
		return twist{}
	}
	a, b := phase, phase+span
	if r.once {
		a, b = min(max(a, 0), 1), min(max(b, 0), 1)
	}
	if math.Abs(span) < 1e-6 {
		return p.twist.Mul((b - a) * float64(from)).Sub(p.sway(wrap(a, 1)).Mul(gained))
	}
	middle := ((a+b)/2 - phase) / span
	return p.twist.Mul((b - a) * (float64(from) + gained*middle)).Sub(p.sum(b).Sub(p.sum(a)).Mul(gained / span))
}

// inSteps follows a fade of some length, for so many seconds of it. over gives the twist of a part.
func inSteps(sum Travel, fade, seconds float64, over func(from, to float64) twist) Travel {
	const steps = 16
	for i := range steps {
		from, to := fade*float64(i)/steps, min(fade*float64(i+1)/steps, seconds)
		if i > 0 && from >= to {
			break
		}
		sum = sum.then(following(over(from, to)))
	}
	return sum
}

// travelAt sums the first two terms up to a time.
func (m *mixer) travelAt(t float64, source *Model) Travel {
	if source.paths == nil {
		return Travel{}
	}
	over := func(from, to float64) (sum twist) {
		for i := range m.states {
			if v := &m.states[i]; !v.layer {
				rate, faded := m.rate(v), min(max(v.fade, from), to)
				start := v.weight(from)
				if from == 0 {
					start = v.from
				}
				sum = sum.Add(source.strides(v.role, v.phase+rate*from, rate, faded-from, start, v.weight(faded))).
					Add(source.strides(v.role, v.phase+rate*faded, rate, to-faded, v.to, v.to))
			}
		}
		return sum
	}
	after, fade := t-m.since, 0.0
	for i := range m.states {
		if !m.states[i].layer {
			fade = max(fade, m.states[i].fade)
		}
	}
	sum := inSteps(m.travel, fade, after, over)
	if after > fade {
		sum = sum.then(following(over(max(fade, 1e-300), after)))
	}
	return sum
}

// travel sums the first two terms from the first cue to a time.
func (a *schedule) travel(t float64, m *Model) Travel {
	if m.paths == nil || len(a.Cues) == 0 {
		return Travel{}
	}
	t = a.clock(t)
	if first := a.Cues[0].At; a.Period > 0 {
		repeats := math.Floor((t - first) / a.Period)
		return a.stridesTo(first+a.Period, m).times(repeats).then(a.stridesTo(t-repeats*a.Period, m))
	}
	return a.stridesTo(t, m)
}

// stridesTo takes a time on the schedule's clock, within its first period.
func (a *schedule) stridesTo(t float64, m *Model) (sum Travel) {
	of := func(c cueAt, seconds float64, from, to float32) twist {
		clip, length := m.resolve(c.Clip)
		if length == 0 {
			return twist{}
		}
		phase := (c.Start + (c.time-c.At)*c.Speed) / length
		return m.strides(role{clip: clip, once: c.Once}, phase, c.Speed/length, seconds, from, to)
	}
	for i := 0; i == 0 || i < len(a.Cues) && a.Cues[i].At <= t; i++ {
		cue, fade := &a.Cues[i], a.fade(i)
		seconds := min(t, a.end(i)) - cue.At
		fading := max(min(seconds, fade), 0)
		if i > 0 || a.Period > 0 {
			sum = inSteps(sum, fade, fading, func(from, to float64) twist {
				was, is := float32(0), float32(1)
				if fade > 0 {
					was, is = float32(from/fade), float32(to/fade)
				}
				return of(cueAt{cue, cue.At + from}, to-from, was, is).Add(of(a.before(i, cue.At+from), to-from, 1-was,
					1-is))
			})
		}
		sum = sum.then(following(of(cueAt{cue, cue.At + fading}, seconds-fading, 1, 1)))
	}
	return sum
}

func widen(v mgl32.Vec3) mgl64.Vec3  { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
