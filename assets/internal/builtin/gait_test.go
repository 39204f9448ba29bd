package builtin

import (
	"testing"

	"github.com/shadowpass/shadowpass/scene"
)

// ankles returns where the two ankles of each figure are.
func ankles(s *scene.Scene, t float64) (places []vec3) {
	b := newBody(false)
	s.Advance(t)
	bone := 0
	for joint := range s.World().Bones() {
		// Every joint but the first has a parent, and so a bone.
		if number := 1 + bone%(len(b.nodes)-1); number == b.limbs[0].foot || number == b.limbs[1].foot {
			places = append(places, joint)
		}
		bone++
	}
	return places
}

// TestFeetHardlySlide follows the demo's figures through every gait and fade, as they are drawn.
// The slower foot is the one that bears the weight, unless a runner has both in the air.
// Some sliding is left because the lanes curve, and the clips go straight.
func TestFeetHardlySlide(t *testing.T) {
	const step, seconds, clearance = 1.0 / 60, 20, 0.004
	b := newBuilder(&scene.Scene{}, func([]*scene.Mesh) error { return nil })
	b.promenade()
	if b.err != nil {
		t.Fatal(b.err)
	}
	rest := ankles(b.scene, 0)
	floor := make([]float32, len(rest))
	for i, figure := range b.figures {
		height := ankleHeight * figure.Motion(0).Axis(1).Len()
		floor[2*i], floor[2*i+1] = height, height
	}

	var slid, travelled float32
	before := rest
	for frame := 1; frame < seconds/step; frame++ {
		now := ankles(b.scene, float64(frame)*step)
		for i := 0; i < len(now); i += 2 {
			left, right := now[i].Sub(before[i]), now[i+1].Sub(before[i+1])
			left[1], right[1] = 0, 0
			planted := i
			if right.Len() < left.Len() {
				planted++
			}
			if max(now[planted][1], before[planted][1]) < floor[planted]+clearance {
				slid += min(left.Len(), right.Len())
			}
			travelled += left.Add(right).Len() / 2
		}
		before = now
	}
	t.Logf("planted feet slid %.1f m in %.0f m: %.2f%%", slid, travelled, 100*slid/travelled)
	if slid == 0 || slid > travelled/28 {
		t.Errorf("planted feet slid %.1f m while the figures went %.0f m", slid, travelled)
	}
}
