//go:build (!amd64 && !arm64) || purego

package lod

func classifyVector(*Query, *float32, int, *Classes) uint8 { panic("unreachable") }
