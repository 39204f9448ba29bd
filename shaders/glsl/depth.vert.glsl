// Draws casters into a shadow map.
#include "deform.glsl"

#ifdef CUTOUT
out vec4 vUV;
out vec4 vColor;
#endif

void main() {
    placeVertex();
#ifdef CUTOUT
    vUV = aUV;
    vColor = aColor;
#endif
}
