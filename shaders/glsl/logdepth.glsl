// For a view too deep for the usual depth test, each pixel writes the logarithm of its depth. That
// tells surfaces apart to a millionth of their distance, however near the near plane is.
#include "frame.glsl"

void writeDepth() {
#ifdef LOG_DEPTH
    gl_FragDepth = log2(uLogDepth.x / gl_FragCoord.w) * uLogDepth.y;
#ifdef DECAL
    gl_FragDepth -= 4e-6; // as the polygon offset would
#endif
#endif
}
