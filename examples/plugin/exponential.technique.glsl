// Exponential shadow maps: the light fades with the depth behind a caster, so the map can be blurred.
#define MAP_FORMAT r32f
#define MAP_PASSES 1

const float mySharpness = 80.0; // e^88 is the most that a float32 holds

vec4 shadowCaster(ShadowCaster c) { return vec4(exp(mySharpness * c.depth)); }

// Each of the four taps mixes four texels, so this blurs over 3 x 3.
vec4 shadowPass(ShadowPass p) {
    return 0.25 * (passTexel(p, vec2(-0.5, -0.5)) + passTexel(p, vec2(0.5, -0.5)) +
                   passTexel(p, vec2(-0.5, 0.5)) + passTexel(p, vec2(0.5, 0.5)));
}

float shadowFilter(ShadowLookup s) { return min(mapTexel(s, s.texel).r * exp(-mySharpness * s.mapDepth), 1.0); }
