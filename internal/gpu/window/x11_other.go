//go:build cgo && !linux

package window

func hasLibraries() bool { return true }
