// Draws the prepass.
#include "deform.glsl"

out vec3 vPosition;
flat out float vCasts; // 1 or -1
#ifdef CUTOUT
out vec4 vUV;
out vec4 vColor;
#endif

void main() {
    Vertex v = placeVertex();
    vPosition = v.position;
    vCasts = 1.0 - float(aInstance.y >> 22 & 2u); // see drawlist.Instance
#ifdef CUTOUT
    vUV = v.uv;
    vColor = v.color;
#endif
}
