// Draws glass and blended surfaces into a tile of the tint atlas.
#include "deform.glsl"

out vec4 vUV;
out vec4 vColor;
flat out float vScale;
#ifdef TINTED
uniform sampler2DRect uTints; // 256 to a row
#endif

void main() {
    Vertex v = placeVertex();
    vUV = v.uv;
    vColor = v.color;
    vScale = pow(v.swell, 1.0 / 3.0);
#ifdef TINTED
    vColor.rgb *= fetch(uTints, vec2(aInstance.x & 255u, aInstance.x >> 8)).rgb;
#endif
}
