//go:build amd64 && !purego

package probes

const hasKernel = true

//go:noescape
func addVector(sums *irradiance, terms *term, count int, lobes *lobe)
