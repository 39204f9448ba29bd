//go:build !purego

package bvh

//go:noescape
func walkVector(s *state)
