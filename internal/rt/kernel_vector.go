//go:build (amd64 || arm64) && !purego

package rt

//go:noescape
func walkVector(s *state)
