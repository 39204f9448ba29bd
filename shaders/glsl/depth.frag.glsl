// Leaves out of a shadow map what is cut out of a material.
#ifdef CUTOUT
#include "material.glsl"
#endif

#ifdef TILED
flat in vec3 vTile;
#endif

void main() {
#if defined(CUTOUT) && defined(FILTER_EXACT)
    // Wires can be finer than texels. One texel in each 3 x 3 is always kept, so that the map is in
    // doubt all over the holes, and rays decide there.
    if (!solid(vec2(0.0)) && ivec2(gl_FragCoord.xy) % 3 != ivec2(0)) discard;
#elif defined(CUTOUT)
    if (!solid(vec2(0.0))) discard;
#endif
#ifdef TILED
    // Clipping a vast triangle can round its edge into the next tile.
    if (any(greaterThan(abs(gl_FragCoord.xy - vTile.xy), vTile.zz))) discard;
#endif
}
