//go:build (!amd64 && !arm64) || purego

package rt

// simd.Available is false in this build, so nothing calls this.
func walkVector(*state) { panic("unreachable") }
