//go:build (amd64 || arm64) && !purego

package lod

// classifyVector is classifyPlain. Its stride is in bytes.
//
//go:noescape
func classifyVector(q *Query, rows *float32, stride int, c *Classes) uint8
