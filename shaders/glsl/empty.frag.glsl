// Clears a tile of a technique's map.
#include "filter.glsl"

out vec4 texel;

void main() { texel = shadowCaster(ShadowCaster(1.0)); }
