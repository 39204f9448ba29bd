// Package submit turns draw lists into as few OpenGL calls as it can.
package submit
