package cpu_test

import (
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

func TestItStepsInMicrosecondsAndCountsSeconds(t *testing.T) {
	c, finest := cpu.NewClock(), time.Hour
	for before, steps := c.Now(), 0; steps < 1000; {
		if now := c.Now(); now != before {
			finest, before, steps = min(finest, now-before), now, steps+1
		}
	}
	start := c.Now()
	time.Sleep(30 * time.Millisecond)
	if slept := c.Now() - start; finest <= 0 || finest > 20*time.Microsecond || slept < 10*time.Millisecond {
		t.Errorf("its finest step is %v, and 30 ms took %v", finest, slept)
	}
}
