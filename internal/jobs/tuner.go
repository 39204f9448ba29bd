package jobs

import (
	"slices"
	"time"
)

const (
	// In a frame this long, sharing costs too little to matter even where it gains nothing.
	longFrame = time.Millisecond

	trialFrames  = 8   // the first three refill the caches, and are not counted
	timedFrames  = 5   // of each way
	trialPeriod  = 256 // frames
	framesBefore = 12  // the first trial
)

// tuner decides whether short frames are shared at all. That depends on how far apart the cores
// are, which on a shared host changes within seconds. So now and then it tries the other way for a few
// frames, and keeps the faster. Nothing that a frame computes depends on the choice.
type tuner struct {
	alone  bool
	frames int
	recent [timedFrames]time.Duration
	before time.Duration // the median when the trial began
}

func (t *tuner) observe(frame time.Duration) {
	t.recent[t.frames%timedFrames] = frame
	t.frames++
	switch t.frames % trialPeriod {
	case framesBefore:
		t.before = t.median()
		if t.alone || t.before < longFrame {
			t.alone = !t.alone
		}
	case framesBefore + trialFrames:
		if t.before >= longFrame {
			t.alone = false
		} else if t.median() > t.before {
			t.alone = !t.alone
		}
	default:
		if t.alone && t.median() > 2*longFrame { // the scene has grown
			t.alone = false
		}
	}
}

func (t *tuner) median() time.Duration {
	sorted := t.recent
	slices.Sort(sorted[:])
	return sorted[timedFrames/2]
}
