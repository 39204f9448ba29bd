// Draws casters into a shadow map.
#include "deform.glsl"

#ifdef CUTOUT
out vec4 vUV;
out vec4 vColor;
#endif

void main() {
    Vertex v = placeVertex();
#ifdef CUTOUT
    vUV = v.uv;
    vColor = v.color;
#endif
}
