//go:build !(amd64 || arm64) || purego

package jobs

func pause() {}
