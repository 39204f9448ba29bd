// Leaves out of a shadow map what is cut out of a material.
#ifdef CUTOUT
#include "material.glsl"
#endif

void main() {
#ifdef CUTOUT
    if (!solid(vec2(0.0))) discard;
#endif
}
