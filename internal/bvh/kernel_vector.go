//go:build (amd64 || arm64) && !purego

package bvh

//go:noescape
func walkVector(s *state)
