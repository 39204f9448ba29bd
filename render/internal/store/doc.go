// Package store keeps the GPU's copy of a scene: its meshes, materials, transforms and poses.
package store
