// Package gpu assembles GLSL, wraps the OpenGL objects that the renderer and the viewer share, and makes
// headless contexts. Everything in it must be used on the thread whose context is current.
package gpu
