// Draws the picture.
#include "deform.glsl"

out vec3 vPosition;
centroid out vec3 vInside;
out vec4 vNormal;  // w is its dot product with the position
out float vRemote; // the distance of the vertex
out vec4 vUV;
out vec4 vColor;
flat out float vReceives;
flat out float vLevelError;
#if defined(UV_Normal) || defined(UV_CoatNormal)
out vec4 vTangent;
#endif
#ifdef REFRACTS
flat out float vScale;
#endif
#ifdef VIEW_ID
flat out float vID;
#endif
#ifdef TINTED
uniform sampler2DRect uTints; // 256 to a row
#endif

vec3 unitOrZero(vec3 v) {
    v /= max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

void main() {
    Vertex v = placeVertex();
    vPosition = vInside = v.position;
    vNormal.xyz = unitOrZero(v.normal);
    vNormal.w = dot(vNormal.xyz, v.position);
    vRemote = length(v.position);
    vUV = v.uv;
    vColor = v.color;
#ifdef TINTED
    vColor.rgb *= fetch(uTints, vec2(aInstance.x & 255u, aInstance.x >> 8)).rgb;
#endif
    vReceives = float(~aInstance.y & 1u);
    vLevelError = uintBitsToFloat(((aInstance.y >> 24) + (107u << 3)) << 20); // see drawlist.Instance
#if defined(UV_Normal) || defined(UV_CoatNormal)
    vTangent = vec4(unitOrZero(v.tangent), v.handedness);
#endif
#ifdef REFRACTS
    vScale = pow(v.swell, 1.0 / 3.0);
#endif
#ifdef VIEW_ID
    vID = float(aInstance.x + 1u);
#endif
}
