//go:build !amd64 || purego

package probes

const hasKernel = false

func addVector(*irradiance, *term, int, *lobe) { panic("unreachable") }
