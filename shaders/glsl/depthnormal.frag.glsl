// Draws the prepass.
#include "logdepth.glsl"
#include "depthnormal.glsl"
#ifdef CUTOUT
#include "material.glsl"
#endif

in vec3 vPosition;
in vec3 vNormal;
flat in float vCasts, vMoves;
layout(location = 0) out float depth;
layout(location = 1) out vec4 facing;

void main() {
    depth = dot(vPosition, uForward.xyz) * vCasts;
    vec3 plane = normalize(cross(normalize(dFdx(vPosition)), normalize(dFdy(vPosition))));
    float turn = length(cross(plane, vNormal)) / max(length(vNormal), 1e-6);
    facing = vec4(0.5 + 0.5 * inCameraFrame(plane), 0.5 * vMoves + min(turn, 0.35));
    writeDepth();
#ifdef CUTOUT
    if (!solid(vec2(0.0))) discard;
#endif
}
