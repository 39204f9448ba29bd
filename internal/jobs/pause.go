//go:build (amd64 || arm64) && !purego

package jobs

// pause tells the CPU that this thread is only waiting, which leaves more of a shared core to the other.
func pause()
