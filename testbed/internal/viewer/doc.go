// Package viewer is the window: its controls, its camera, its split view, and reloading on save.
// Start reading at viewer.turn, which is one pass of its loop.
package viewer
