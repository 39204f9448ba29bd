// Package viewer is the window: its keys, its camera, its overlay, and reloading on save.
package viewer
