// Writes what users' passes read of each surface.
#include "logdepth.glsl"
#include "surface.glsl"

flat in float vID;
layout(location = 0) out vec4 depth;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 id;

void main() {
    Surface s = findSurface();
    depth = vec4(dot(s.position, uForward.xyz));
    normal = vec4(s.normal, 0.0);
    id = vec4(vID);
    writeDepth();
#ifdef CUTOUT
    if (!solid(vec2(0.0))) discard;
#endif
}
