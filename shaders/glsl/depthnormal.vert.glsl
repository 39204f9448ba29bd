// Draws the prepass.
#include "deform.glsl"

out vec3 vPosition;
out vec3 vNormal;
flat out float vCasts; // 1 or -1
flat out float vMoves; // 1 or 0
#ifdef CUTOUT
out vec4 vUV;
out vec4 vColor;
#endif

void main() {
    Vertex v = placeVertex();
    vPosition = v.position;
    vCasts = 1.0 - float(aInstance.y >> 22 & 2u); // see drawlist.Instance
    vNormal = v.normal / max(max(abs(v.normal.x), abs(v.normal.y)), max(abs(v.normal.z), 1e-30));
#if defined(POSED) || defined(SKINNED)
    vMoves = 1.0;
#else
    vMoves = float(aInstance.y >> 1 & 1u);
#endif
#ifdef CUTOUT
    vUV = v.uv;
    vColor = v.color;
#endif
}
