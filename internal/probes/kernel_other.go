//go:build (!amd64 && !arm64) || purego

package probes

func addVector(*irradiance, *term, int, *lobe) { panic("unreachable") }
