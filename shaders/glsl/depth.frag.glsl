// Leaves out of a shadow map what is cut out of a material.
#ifdef CUTOUT
#include "material.glsl"
#endif

void main() {
#ifdef CUTOUT
    if (baseColor().a < uCutoff) discard;
#endif
}
