package jobs_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shadowpass/shadowpass/internal/jobs"
)

func TestEachTaskRunsOnce(t *testing.T) {
	runs := make([]atomic.Int32, 1000)
	jobs.Each(len(runs), func(task int) { runs[task].Add(1) })
	for task := range runs {
		if n := runs[task].Load(); n != 1 {
			t.Fatalf("task %d ran %d times", task, n)
		}
	}
}

func TestAPanicBecomesAnErrorHoweverDeepItIs(t *testing.T) {
	err := jobs.For(t.Context(), 4, func(int) {
		jobs.Each(4, func(task int) {
			if task == 3 {
				panic("the cause")
			}
		})
	})
	if err == nil || !strings.Contains(err.Error(), "the cause") {
		t.Errorf("the error is %v", err)
	}
}
