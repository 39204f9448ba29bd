// Lays the depths of the parts of a blended surface that are as good as opaque, and of glass that shows only the backdrop.
#include "logdepth.glsl"
#ifdef CUTOUT
#include "material.glsl"
#endif

void main() {
    writeDepth();
#ifdef CUTOUT
    if (baseColor().a < uDense) discard;
#endif
}
