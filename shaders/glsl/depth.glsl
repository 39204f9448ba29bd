// Reads the depth buffer, for a pass that names it as an input.
#include "frame.glsl"

uniform sampler2DRect uDepth;

// depthAt returns how far a pixel's surface is along the camera's axis, in metres. The sky is at the far plane.
float depthAt(vec2 pixel) {
    float stored = texture(uDepth, pixel).r, near = uLogDepth.z, far = uLogDepth.w;
#ifdef LOG_DEPTH
    return near * exp2(stored / uLogDepth.y);
#else
    return uForward.w > 0.0 ? near * far / mix(far, near, stored) : mix(near, far, stored);
#endif
}
