// Package pass holds the passes of a frame. Each is a type that owns its targets, and is given only what it reads.
package pass
