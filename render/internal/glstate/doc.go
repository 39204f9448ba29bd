// Package glstate sets the OpenGL state that a frame starts and ends with.
package glstate
