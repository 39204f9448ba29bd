//go:build (amd64 || arm64) && !purego

package probes

//go:noescape
func addVector(sums *irradiance, terms *term, count int, lobes *lobe)
