package jobs

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newPool(t *testing.T, cores int) *Pool {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	p := New(nil)
	t.Cleanup(p.Close)
	return p
}

func TestEveryJobRunsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, cores := range []int{1, 2, 7} {
		p := newPool(t, cores)
		for round := range 600 {
			runs := make([]atomic.Int32, random.IntN(40))
			task := Task{Run: func(job int, _ *Worker) { runs[job].Add(1) }}
			p.Forced = round%3 == 0
			p.Begin(random.IntN(cores + 1))
			var err error
			if round%2 == 0 {
				err = p.Run(t.Context(), &task, len(runs))
			} else {
				p.Start(&task, len(runs))
				p.Help()
				err = p.Wait()
			}
			for job := range runs {
				if n := runs[job].Load(); n != 1 || err != nil {
					t.Fatalf("%d cores, round %d: job %d ran %d times, with %v", cores, round, job, n, err)
				}
			}
		}
	}
}

func TestWorkersKeepTheSameJobs(t *testing.T) {
	p := newPool(t, 3)
	p.Forced = true
	var by [7]int
	task := Task{Run: func(job int, w *Worker) { by[job] = w.Index }}
	for frame := range 3 {
		p.Begin(9)
		if err := p.Run(t.Context(), &task, len(by)); err != nil || by != [7]int{0, 0, 1, 1, 2, 2, 2} {
			t.Errorf("a task that is run went to %v, with %v", by, err)
		}
		p.Start(&task, len(by))
		if err := p.Wait(); err != nil || by != [7]int{0, 1, 1, 1, 2, 2, 2} {
			t.Errorf("a task that is started went to %v, with %v", by, err)
		}
		time.Sleep(time.Duration(frame) * 2 * spinTime) // they fall asleep
	}
}

func TestAWorkerThatIsHeldUpIsStolenFrom(t *testing.T) {
	p, released := newPool(t, 2), make(chan struct{})
	p.Begin(1)
	// Jobs 2 and 3 are dealt to the helper, and the first ends only after the second.
	err := p.Run(t.Context(), &Task{Run: func(job int, _ *Worker) {
		switch job {
		case 2:
			select {
			case <-released:
			case <-time.After(time.Minute):
				t.Error("nobody took job 3")
			}
		case 3:
			close(released)
		}
	}}, 4)
	if err != nil {
		t.Error(err)
	}
}

func TestAFailureDoesNotOutliveItsTask(t *testing.T) {
	p := newPool(t, 2)
	p.Forced = true
	p.Begin(1)
	err := p.Run(t.Context(), &Task{Run: func(_ int, w *Worker) {
		if w.Index == 1 {
			panic("out of cheese")
		}
	}}, 8)
	if !strings.Contains(fmt.Sprint(err), "out of cheese") {
		t.Errorf("a panic gave %v", err)
	}
	var ran atomic.Int32
	count := Task{Run: func(int, *Worker) { ran.Add(1) }}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := p.Run(cancelled, &count, 8); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	if err := p.Run(t.Context(), &count, 8); err != nil || ran.Load() != 8 {
		t.Errorf("%d jobs ran, with %v", ran.Load(), err)
	}
}

func TestThriftKeepsTheFasterWay(t *testing.T) {
	const us = time.Microsecond
	var th tuner
	for _, c := range []struct {
		shared, alone time.Duration
		wantAlone     bool
	}{
		{220 * us, 200 * us, true}, {150 * us, 200 * us, false}, {300 * us, 200 * us, true},
		{5000 * us, 4000 * us, false}, // a long frame is always shared
	} {
		frames := 0
		for frame := range 4 * trialPeriod {
			if th.alone == c.wantAlone && frame >= 2*trialPeriod {
				frames++
			}
			th.observe(map[bool]time.Duration{false: c.shared, true: c.alone}[th.alone])
		}
		if frames < 2*(trialPeriod-trialFrames) {
			t.Errorf("%+v: only %d frames went the right way", c, frames)
		}
	}
}

func TestAnArenaNeverOverlapsAndSettles(t *testing.T) {
	var a Arena[int]
	sizes := []int{3, 900, 0, 5, 8, 40}
	taken := make([][]int, len(sizes))
	frame := func(shift int) {
		a.Reset(4, 10)
		for i, n := range sizes {
			taken[i] = a.Take((i+shift)%4, n)
			for k := range taken[i] {
				taken[i][k] = i
			}
		}
	}
	for shift := range 8 {
		if n := testing.AllocsPerRun(1, func() { frame(shift) }); n > 0 && shift > 0 {
			t.Errorf("it allocated when the jobs moved %d workers on", shift)
		}
		for i, n := range sizes {
			if !slices.Equal(taken[i], slices.Repeat([]int{i}, n)) {
				t.Fatalf("block %d was overwritten", i)
			}
		}
	}
}

func TestTheTimelineIsBounded(t *testing.T) {
	p, count := newPool(t, 1), 0
	for job := range 2 * mostEntries {
		p.Caller().Record(1, job, 0)
	}
	for range p.Timeline {
		count++
	}
	if count != mostEntries {
		t.Errorf("it has %d entries", count)
	}
}
