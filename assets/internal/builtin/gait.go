package builtin

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/scene"
)

// The clips of a figure.
const idle, walk, run, carry = 0, 1, 2, 3

// A gait describes a cycle of two steps. The legs are solved from where the feet must be,
// so a planted foot moves backwards at exactly the speed of travel.
type gait struct {
	name                   string
	speed, cycle           float64 // metres a second, and seconds
	planted                float64 // the share of the cycle that a foot is down
	hips, bob, lift        float64 // metres
	lean, armSwing, elbows float32 // radians
}

func gaits() [3]gait {
	return [3]gait{
		idle: {"idle", 0, 4, 1, 0.932, 0.003, 0, 0.01, 0.03, 0.15},
		walk: {"walk", 1.2, 1, 0.58, 0.89, 0.028, 0.09, 0.05, 0.42, 0.3},
		run:  {"run", 3, 2.0 / 3, 0.34, 0.875, -0.025, 0.27, 0.2, 0.75, 1.4},
	}
}

// ankle returns how far forward and up an ankle is, at a share of the cycle from its landing.
func (g *gait) ankle(phase float64) (forward, up float64) {
	stride := g.speed * g.cycle
	phase = math.Mod(phase, 1)
	if phase < g.planted {
		return stride * (g.planted/2 - phase), ankleHeight
	}
	// In the air it eases from one footprint to the next, while the body moves on.
	s := (phase - g.planted) / (1 - g.planted)
	return stride * (g.planted/2 - phase + s*s*(3-2*s)), ankleHeight + g.lift*math.Sin(math.Pi*math.Pow(s, 0.75))
}

// angleFacing returns the angle of a triangle that faces its side a.
func angleFacing(a, b, c float64) float64 { return math.Acos((b*b + c*c - a*a) / (2 * b * c)) }

// pose returns each joint's turn about X, Y and Z, and the height of the hips.
func (g *gait) pose(b *body, phase float64) (turns []vec3, height float64) {
	turns = make([]vec3, len(b.nodes))
	height = g.hips + g.bob*math.Cos(4*math.Pi*(phase-g.planted/2))
	twist := cos(2*math.Pi*phase) * g.armSwing
	turns[b.spine] = vec3{g.lean, 0.1 * twist, 0}
	turns[b.chest] = vec3{0, 0.15 * twist, 0}
	turns[b.head] = vec3{-g.lean / 2, -0.25 * twist, 0}
	if g.speed == 0 {
		turns[b.head][1] = 0.6 * sin(2*math.Pi*phase)
	}
	for i, l := range b.limbs {
		out := float32(1 - 2*i)
		forward, up := g.ankle(phase + float64(i)/2)
		reach := min(math.Hypot(forward, height-up), thighLength+shinLength-1e-4)
		atHip := angleFacing(shinLength, thighLength, reach)
		atKnee := angleFacing(reach, thighLength, shinLength)
		thigh := float32(-math.Atan2(forward, height-up) - atHip)
		shin := float32(math.Pi - atKnee)
		turns[l.thigh][0] = thigh
		turns[l.shin][0] = shin
		turns[l.foot][0] = 3*float32(up-ankleHeight) - thigh - shin
		turns[l.arm] = vec3{out*twist + g.lean/2, 0, 0.09 * out}
		turns[l.forearm][0] = 0.3*out*twist - g.elbows
		turns[l.hand][0] = 0.2 * out * twist
	}
	for i, joint := range b.extras {
		turns[joint][0] = 0.012*float32(g.speed) + (0.02+0.05*float32(g.speed))*sin(4*math.Pi*phase-0.7*float64(i))
	}
	return turns, height
}

// rotationKey returns turns about X, Y and Z as a track holds them.
func rotationKey(turn vec3) []float32 {
	q := mgl32.AnglesToQuat(turn[0], turn[1], turn[2], mgl32.XYZ)
	return []float32{q.V[0], q.V[1], q.V[2], q.W}
}

func (g *gait) clip(b *body) anim.ClipSpec {
	const steps = 40
	tracks := make([]anim.Track, len(b.nodes)+1)
	for key := range steps + 1 {
		turns, height := g.pose(b, float64(key)/steps)
		for joint := range tracks {
			t := &tracks[joint]
			t.Times = append(t.Times, float32(g.cycle*float64(key)/steps))
			if joint == len(turns) {
				t.Joint = b.hips
				t.Values = append(t.Values, 0, float32(height), 0)
				continue
			}
			t.Joint = joint
			t.Channel = anim.Rotation
			t.Values = append(t.Values, rotationKey(turns[joint])...)
		}
	}
	return anim.ClipSpec{Name: g.name, Tracks: tracks}
}

// carrying returns the clip of a right arm that is held out, with the hand level.
func (b *body) carrying() anim.ClipSpec {
	l, clip := b.limbs[1], anim.ClipSpec{Name: "carry"}
	for i, joint := range []int{l.arm, l.forearm, l.hand} {
		turn := [...]vec3{{-0.75, 0, -0.3}, {-1.05, 0, 0}, {1.8, 0, 0.2}}[i]
		clip.Tracks = append(clip.Tracks, anim.Track{
			Joint: joint, Channel: anim.Rotation, Times: []float32{0}, Values: rotationKey(turn),
		})
	}
	return clip
}

// blendedSpeed returns that of a walk with some share of a run. A blend takes the mean stride in the mean time.
func blendedSpeed(running float64) float64 {
	w, r := gaits()[walk], gaits()[run]
	return ((1-running)*w.speed*w.cycle + running*r.speed*r.cycle) / ((1-running)*w.cycle + running*r.cycle)
}

// A routine is a repeating schedule of gaits.
type routine struct{ scene.Animation }

// A spell is a clip, and how many cycles of it to play.
type spell struct{ clip, cycles int }

// newRoutine plays whole cycles, and times them so that half way through each fade the left
// foot is under the hips in both clips. Blending them then hardly moves that foot.
func newRoutine(spells ...spell) (r routine) {
	const fade = 0.3
	for _, s := range spells {
		g := gaits()[s.clip]
		r.Cues = append(r.Cues, scene.Cue{
			Clip: s.clip, At: r.Period, Fade: fade, Start: (g.planted*g.cycle - fade) / 2,
		})
		r.Period += float64(s.cycles) * g.cycle
	}
	return r
}

// distance returns how far a figure has gone by a time. Through a fade its speed changes
// in step with the blend, as the speed of its planted foot does.
func (r *routine) distance(t float64) float64 {
	laps := math.Floor(t / r.Period)
	return laps*r.within(r.Period) + r.within(t-laps*r.Period)
}

func (r *routine) within(t float64) (distance float64) {
	all := gaits()
	before := all[r.Cues[len(r.Cues)-1].Clip].speed
	distance = before * t
	for _, cue := range r.Cues {
		since, speed := max(t-cue.At, 0), all[cue.Clip].speed
		fading := min(since, cue.Fade)
		distance += (speed - before) * (fading*fading/(2*cue.Fade) + since - fading)
		before = speed
	}
	return distance
}
