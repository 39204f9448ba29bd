// Reads the depth buffer, for a pass that names it as an input.
#include "frame.glsl"

uniform sampler2DRect uDepth;

// linearDepth returns how far a stored depth is along the camera's axis, in metres. The sky's is 1, at the far plane.
float linearDepth(float stored) {
    float near = uLogDepth.z, far = uLogDepth.w;
#ifdef LOG_DEPTH
    return near * exp2(stored / uLogDepth.y);
#else
    return uForward.w > 0.0 ? near * far / mix(far, near, stored) : mix(near, far, stored);
#endif
}

float depthAt(vec2 pixel) { return linearDepth(texture(uDepth, pixel).r); }
