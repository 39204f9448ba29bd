// Package pbr is the physically based shading that the rasteriser and the path tracer share: the terms of the BRDF and
// their DFG table, image-based lighting from a panorama, the falloff of lights, and tone mapping.
package pbr
