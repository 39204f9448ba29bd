package builtin

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// A lane is a circle round the fountain, and the figures on it.
type lane struct {
	radius, way float64 // the latter is 1 or -1
	count       int
	// They follow a routine, if there is one. Otherwise they keep to one blend of walking and running.
	routine  *routine
	running  float32 // the share of that
	lanterns bool
}

// promenade sends figures round the fountain.
func (b *builder) promenade() {
	body := newBody(false)
	models := b.figureModels(body, body.carrying())
	strolling := newRoutine(spell{walk, 14}, spell{idle, 1})
	dawdling := newRoutine(spell{walk, 7}, spell{idle, 2})
	jogging := newRoutine(spell{run, 12}, spell{walk, 5}, spell{idle, 1}, spell{walk, 2})
	lantern := b.lantern(0.12, scene.Light{Kind: scene.Point, Intensity: 7, Range: 3.2})
	for i, l := range []lane{
		{radius: 5.6, way: 1, count: 7, routine: &dawdling},
		{radius: 7.6, way: -1, count: 9, routine: &strolling},
		{radius: 9.4, way: 1, count: 6, routine: &jogging},
		{radius: 12.6, way: -1, count: 6, running: 0.2},
		{radius: 13.8, way: 1, count: 10, routine: &dawdling},
		{radius: 15.3, way: -1, count: 3, lanterns: true},
	} {
		for k := range l.count {
			figure := b.walker(l, models[b.random.IntN(len(models))], k, 3.7*float64(i))
			if l.lanterns && b.err == nil {
				b.handLantern(figure, lantern, body.limbs[1].hand)
			}
			b.addMix(figure)
		}
	}
}

// walker adds a lane's kth figure. Each follows the routine a little behind the next, so that stops travel back as a
// wave and nobody walks through anybody.
func (b *builder) walker(l lane, model *scene.Model, k int, offset float64) *Actor {
	behind := (float64(k) + 0.4*b.random.Float64()) / float64(l.count)
	// Width and height vary a little. Depth is the length of a stride, so it follows the radius.
	radius := float32(l.radius) + b.between(-0.2, 0.2)
	size := geom.Scale(b.between(0.92, 1.12), b.between(0.92, 1.06), radius/float32(l.radius))
	build := geom.Translate(radius, 0, 0).Mul(aboutY(float32(math.Pi * (1 + l.way) / 2))).Mul(size)
	round, speed := 2*math.Pi*l.radius, blendedSpeed(float64(l.running))
	animation, along := scene.Loop(walk), func(t float64) float64 { return speed*t - behind*round + offset }
	if r := l.routine; r != nil {
		animation = r.Animation
		animation.Offset = offset - behind*r.Period
		slack := round - r.distance(r.Period)
		along = func(t float64) float64 { return r.distance(t+animation.Offset) - behind*slack }
	} else {
		animation.Offset = b.random.Float64() // so that they are out of step
	}
	b.addFigure(scene.Actor{Model: model, Animation: animation, Motion: func(t float64) geom.Affine {
		return aboutY(float32(math.Mod(l.way*along(t)/l.radius, 2*math.Pi))).Mul(build)
	}})
	figure := &b.figures[len(b.figures)-1]
	if l.routine == nil {
		figure.Mix = &scene.Mix{Clips: []scene.ClipWeight{{Clip: walk, Weight: 1 - l.running},
			{Clip: run, Weight: l.running}}}
	}
	return figure
}

// handLantern has a figure hold a lantern out: a layer plays on that arm, over its gait.
func (b *builder) handLantern(figure *Actor, lantern *scene.Model, hand int) {
	arm, err := figure.Model.Mask("right arm")
	b.check(scene.Handle{}, err)
	figure.Mix.Layers = []scene.Layer{{Clip: carry, Weight: 0.9, Mask: arm}}
	held := b.check(b.scene.AddActor(scene.Actor{
		Model: lantern, Transform: geom.Translate(0, -0.06, 0).Mul(geom.Scale(0.55, 0.55, 0.55)),
	}))
	b.check(scene.Handle{}, b.scene.Attach(held, figure.Handle, hand))
}

func (b *builder) addMix(figure *Actor) {
	if figure.Mix != nil {
		b.check(scene.Handle{}, b.scene.FadeTo(figure.Handle, *figure.Mix, 0))
	}
}
