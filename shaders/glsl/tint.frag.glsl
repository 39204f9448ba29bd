// Gives what a surface lets through, to multiply a tile of the tint atlas by. internal/rt/filter.go has its twin.
#include "material.glsl"
#include "table.glsl"

uniform sampler2DRect uAtlas;
uniform vec4 uCasterCoding; // as in caster.frag.glsl; w is the side of the map's own tile
layout(std140) uniform Pass { vec4 uScroll; };

flat in float vScale;
out vec4 tint;

// hidden reports whether something opaque lies in front, all round this texel. It would shade whatever the surface
// could, and the surface must not tint it.
bool hidden() {
    int mask = int(uCasterCoding.w) - 1;
    ivec2 at = ivec2(2.0 * gl_FragCoord.xy);
    float farthest = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 own = clamp((at & mask) + 5 * ivec2(i & 1, i >> 1) - 3, 0, mask);
        farthest = max(farthest, fetch(uAtlas, vec2(at & ~mask | own + ivec2(uScroll.xy) & mask)).r);
    }
    return gl_FragCoord.z > farthest;
}

void main() {
    vec4 color = baseColor();
    vec3 through = vec3(0.0);
    float alpha = uBlended > 0.0 ? clamp(color.a, 0.0, 1.0) : float(color.a >= uCutoff);
#ifdef GLASS
    through = color.rgb * exp(-uAbsorption * uThickness * TEXEL_Thickness.g * vScale) * uTransmission *
              TEXEL_Transmission.r * (1.0 - uMetallic * TEXEL_MetallicRoughness.b);
    alpha *= float(uThickness == 0.0 || !gl_FrontFacing); // a map is a mirror image
#endif
    float depth = uCasterCoding.x + uCasterCoding.y * gl_FragCoord.z + uCasterCoding.z / gl_FragCoord.w;
    tint = vec4(mix(vec3(1.0), through, alpha), depth);
    if (alpha == 0.0 || hidden()) discard;
}
