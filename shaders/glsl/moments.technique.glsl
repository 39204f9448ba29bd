// Exponential variance shadow maps. technique.glsl describes the names that it uses.
//
// Depths cannot be blurred and then compared, but their mean and their mean square can. From those, Chebyshev's
// inequality bounds the share of the casters that lie beyond a point. The bound is exact for one caster over one
// receiver, and too bright where a third surface lies far in front of both: light bleeds. Warping depth by an
// exponential draws the near surfaces together, and by its mirror image the far ones. The darker result is used.
#define MAP_FORMAT rgba32f
#define MAP_PASSES 2

// The square of e^40 is about the most that a float32 holds.
const vec2 myExponents = vec2(40.0, -8.0);

// myWarp returns two functions that both rise with depth.
vec2 myWarp(float depth) { return sign(myExponents) * exp(myExponents * (2.0 * depth - 1.0)); }

vec4 shadowCaster(ShadowCaster c) {
    vec2 warped = myWarp(c.depth);
    return vec4(warped, warped * warped);
}

// Across and then up, with weights of 1, 2 and 1: each tap mixes two texels.
vec4 shadowPass(ShadowPass p) {
    vec2 apart = p.number == 0 ? vec2(0.5, 0.0) : vec2(0.0, 0.5);
    return 0.5 * (passTexel(p, -apart) + passTexel(p, apart));
}

float shadowFilter(ShadowLookup s) {
    const float rounding = 2e-7; // of a mean square, below which a variance is noise
    const float faintest = 0.1;  // light that is taken to have bled, and is cut off
    vec4 moments = mapTexel(s, s.texel);
    vec2 variance = max(moments.zw - moments.xy * moments.xy, rounding * moments.zw);
    vec2 beyond = max(myWarp(s.mapDepth) - moments.xy, 0.0);
    vec2 bound = variance / (variance + beyond * beyond);
    return max(min(bound.x, bound.y) - faintest, 0.0) / (1.0 - faintest);
}
