// Package glstate names the texture units, and sets the OpenGL state that a frame starts and ends with.
package glstate
