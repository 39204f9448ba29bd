// Package testkit has what the tests of several packages share: small glTF files, seeded property tests, counting
// allocations, and what to do when the machine lacks something.
package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test if err is not nil, or in CI fails it.
func Need(tb testing.TB, err error) {
	tb.Helper()
	if err != nil && os.Getenv("CI") != "" {
		tb.Fatal(err)
	} else if err != nil {
		tb.Skip(err)
	}
}

// NeedProgram is Need for a program on the path.
func NeedProgram(tb testing.TB, name string) {
	tb.Helper()
	_, err := exec.LookPath(name)
	Need(tb, err)
}
