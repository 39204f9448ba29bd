// Lays the depths of the parts of a blended surface that are opaque, or as good as.
#include "logdepth.glsl"
#include "material.glsl"

void main() {
    writeDepth();
    if (baseColor().a < DENSE_ALPHA) discard;
}
