// The sky, and the last step from linear light to the picture.
// internal/raytrace has a twin of each function.
#include "frame.glsl"

vec3 skyColor(vec3 direction) {
    float down = 1.0 - max(direction.y, 0.0), low = down * down;
    vec3 color = mix(mix(uZenith.rgb, uHorizon.rgb, low * low), uGround.rgb, smoothstep(0.0, 0.3, -direction.y));
    return color + uGlow.rgb * (low * 0.2 / (1.2 - dot(direction, uToSun.xyz)));
}

// skyAverage is the light that a rough surface gathers round a direction.
vec3 skyAverage(vec3 direction) {
    vec3 above = mix(uZenith.rgb, uHorizon.rgb, 0.3 - 0.2 * direction.y);
    return mix(uGround.rgb, above, 0.5 + 0.5 * direction.y) + uGlow.rgb * 0.08 * (1.0 + dot(direction, uToSun.xyz));
}

// toneMap leaves colours below a knee as they are, and rolls brighter ones off towards white.
vec3 toneMap(vec3 color) {
    const float knee = 0.6;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    // This hyperbola leaves the knee with slope 1, and tends to 1. What it cuts off bleaches the colour.
    float shown = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    float excess = 0.12 * (peak - shown);
    return mix(color * (shown / peak), vec3(shown), excess / (1.0 + excess));
}

vec3 encodeSRGB(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(max(linear, 0.003), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// noise is Jimenez's interleaved gradient noise, from 0 to 1. It depends only on the pixel.
float noise() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }
