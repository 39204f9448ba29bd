// Writes a caster into a technique's map.
#include "filter.glsl"
#ifdef CUTOUT
#include "material.glsl"
#endif

uniform vec4 uCasterCoding; // the depth is x + y * stored depth for a sun, and z * distance for a lamp

out vec4 texel;

void main() {
    float depth = uCasterCoding.x + uCasterCoding.y * gl_FragCoord.z + uCasterCoding.z / gl_FragCoord.w;
    texel = shadowCaster(ShadowCaster(clamp(depth, 0.0, 1.0)));
#ifdef CUTOUT
    if (!solid(vec2(0.0))) discard;
#endif
}
