// Depth peeling (Everitt, 2001), from the back: leaves out every sample that is not in front of the last layer.
#include "logdepth.glsl"

layout(std140) uniform Pass {
    vec4 uInclusive;    // x is 1 if what lies in that layer stays, and -1 if it goes
    vec4 uSamples[64]; // their offsets from the middle of the pixel
};

#ifdef MULTISAMPLED
uniform sampler2DMS uLastLayer;
#else
uniform sampler2DRect uLastLayer;
#endif

void main() {
    writeDepth();
#ifdef LOG_DEPTH
    float depth = gl_FragDepth;
    const vec2 slope = vec2(0.0);
#else
    float depth = gl_FragCoord.z;
    vec2 slope = vec2(dFdx(depth), dFdy(depth));
#endif
    depth -= uInclusive.x * (2e-7 + 0.01 * (abs(slope.x) + abs(slope.y))); // for the rounding
#ifdef MULTISAMPLED
    int mask = 0;
    for (int i = 0; i < min(MULTISAMPLED, 32); i++) {
        mask |= int(depth + dot(slope, uSamples[i].xy) < texelFetch(uLastLayer, ivec2(gl_FragCoord.xy), i).r) << i;
    }
    gl_SampleMask[0] = mask;
#else
    if (depth >= texture(uLastLayer, gl_FragCoord.xy).r) discard;
#endif
}
