package testkit

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// This file runs property tests on the same cases every time, so that a change is never
// blamed for a case that an earlier run happened to miss.

// CheckProperty is [rapid.Check] with a fixed seed. To try other cases, pass -rapid.seed=N and -rapid.checks=N.
func CheckProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
