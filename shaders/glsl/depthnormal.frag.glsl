// Draws the prepass.
#include "logdepth.glsl"
#include "depthnormal.glsl"
#ifdef CUTOUT
#include "material.glsl"
#endif

in vec3 vPosition;
flat in float vCasts;
layout(location = 0) out float depth;
layout(location = 1) out vec4 facing;

void main() {
    depth = dot(vPosition, uForward.xyz) * vCasts;
    facing = vec4(0.5 + 0.5 * inCameraFrame(normalize(cross(normalize(dFdx(vPosition)), normalize(dFdy(vPosition))))), 1.0);
    writeDepth();
#ifdef CUTOUT
    if (!solid(vec2(0.0))) discard;
#endif
}
