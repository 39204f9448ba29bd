// The sky: three colours, or a panorama. internal/pathtracer and internal/pbr have a twin of each function.
#include "frame.glsl"

const float pi = 3.14159265;

vec3 plainSky(vec3 direction) {
    float down = 1.0 - max(direction.y, 0.0), low = down * down;
    vec3 color = mix(mix(uZenith.rgb, uHorizon.rgb, low * low), uGround.rgb, smoothstep(0.0, 0.3, -direction.y));
    return color + uGlow.rgb * (low * 0.2 / (1.2 - dot(direction, uToSun.xyz)));
}

#ifdef PANORAMA

// The levels of a sky.Gloss, one below another.
uniform sampler2DRect uGloss;
const float glossSize = 512.0, glossLevels = 7.0;

vec3 inPanorama(vec3 d) { return vec3(uSkyTurn.x * d.x - uSkyTurn.y * d.z, d.y, uSkyTurn.y * d.x + uSkyTurn.x * d.z); }

// skyAverage is the light that a matte surface gathers round a direction.
vec3 skyAverage(vec3 direction) {
    vec3 n = inPanorama(direction);
    vec4 sum = uHarmonics[0] + uHarmonics[1] * n.x + uHarmonics[2] * n.y + uHarmonics[3] * n.z +
               uHarmonics[4] * (n.x * n.y) + uHarmonics[5] * (n.y * n.z) + uHarmonics[6] * (n.z * n.x) +
               uHarmonics[7] * (3.0 * n.y * n.y - 1.0) + uHarmonics[8] * (n.x * n.x - n.z * n.z);
    return max(sum.rgb, 0.0);
}

vec3 glossLevel(vec2 at, float level) {
    float size = glossSize * exp2(-level);
    return texture(uGloss, at * size + vec2(0.5, 2.0 * (glossSize - size) + level + 0.5)).rgb;
}

// skyGloss is the light that a glossy surface mirrors. The rougher it is, the more its lobe leans to the normal.
vec3 skyGloss(vec3 normal, vec3 toEye, float roughness) {
    float alpha = roughness * roughness, level = (roughness - 0.06) / 0.94 * (glossLevels - 1.0);
    vec3 d = inPanorama(mix(normal, reflect(-toEye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
    vec2 at = d.xz / (abs(d.x) + abs(d.y) + abs(d.z));
    at = 0.5 + 0.5 * (d.y < 0.0 ? (1.0 - abs(at.yx)) * (2.0 * step(0.0, at) - 1.0) : at);
    float sharper = clamp(floor(level), 0.0, glossLevels - 2.0);
    return mix(glossLevel(at, sharper), glossLevel(at, sharper + 1.0), level - sharper) * uSkyTurn.z;
}

#else

vec3 skyAverage(vec3 direction) {
    vec3 above = mix(uZenith.rgb, uHorizon.rgb, 0.3 - 0.2 * direction.y);
    return mix(uGround.rgb, above, 0.5 + 0.5 * direction.y) + uGlow.rgb * 0.08 * (1.0 + dot(direction, uToSun.xyz));
}

vec3 skyGloss(vec3 normal, vec3 toEye, float roughness) {
    vec3 mirrored = reflect(-toEye, normal);
    return mix(plainSky(mirrored), skyAverage(mirrored), roughness);
}

#endif

// hazeColor is what far surfaces fade into.
vec3 hazeColor(vec3 direction) {
#ifdef PANORAMA_SHOWN
    return skyAverage(direction);
#else
    return plainSky(direction);
#endif
}

// noise is Jimenez's interleaved gradient noise, from 0 to 1. It depends only on the pixel.
float noise() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }
