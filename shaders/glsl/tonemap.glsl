// The last step, from what a pixel holds to the picture. internal/pbr has a twin of each function.
//
// A pixel holds linear light, and in alpha the share of it that is unlit. A debug view holds its own numbers.
#include "frame.glsl"

// shoulder leaves colours below a knee as they are, and rolls brighter ones off towards white.
vec3 shoulder(vec3 color, float knee, float bleaching) {
    float peak = max(max(color.r, color.g), max(color.b, knee));
    // This hyperbola leaves the knee with slope 1, and tends to 1. What it cuts off bleaches the colour.
    float shown = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    float excess = bleaching * (peak - shown);
    return mix(color * (shown / peak), vec3(shown), excess / (1.0 + excess));
}

vec3 toneMap(vec3 color) {
#if defined(TONE_NEUTRAL)
    float least = min(min(color.r, color.g), min(color.b, 0.08));
    return shoulder(color - (least - 6.25 * least * least), 0.76, 0.15);
#elif defined(TONE_AGX)
    const mat3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    vec3 x = clamp((log2(max(inset * color, 1e-9)) + 12.47393) / 16.5, 0.0, 1.0);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return min(pow(max(inverse(inset) * x, 1e-9), vec3(2.2)), 1.0);
#elif defined(TONE_NONE)
    return min(color, 1.0);
#else
    return shoulder(color, 0.6, 0.12);
#endif
}

vec3 encodeSRGB(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(max(linear, 0.003), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

vec3 toDisplay(vec4 held) {
#if defined(VIEW_COLOR)
    return encodeSRGB(mix(toneMap(held.rgb), min(held.rgb, 1.0), held.a));
#elif defined(VIEW_ALBEDO)
    return encodeSRGB(held.rgb);
#elif defined(VIEW_NORMAL)
    return 0.5 + 0.5 * held.rgb;
#elif defined(VIEW_DEPTH)
    return vec3(held.r > 0.0 ? 10.0 / (10.0 + held.r) : 0.0);
#elif defined(VIEW_ID)
    return vec3(uvec3(uint(held.r) * 0x9e3779u) >> uvec3(16, 8, 0) & 255u) / 255.0;
#else
    return held.rgb;
#endif
}

// toTarget returns what to write to the target. If nothing is blended and nobody wants the linear picture, each
// fragment is tone mapped at once. The picture is the same, and a software driver is spared a pass over every sample.
vec4 toTarget(vec4 value) {
#ifdef LINEAR
    return vec4(min(value.rgb, uExposure.y), value.a);
#else
    return vec4(toDisplay(value), 1.0);
#endif
}
