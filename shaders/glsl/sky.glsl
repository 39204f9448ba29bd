// The sky: three colours, or a panorama. internal/pathtracer and internal/pbr have a twin of each function.
#include "frame.glsl"

const float pi = 3.14159265;

// octahedral unfolds the sphere into the unit square, as pbr.Octahedron does.
vec2 octahedral(vec3 d) {
    vec2 at = d.xz / (abs(d.x) + abs(d.y) + abs(d.z));
    return 0.5 + 0.5 * (d.y < 0.0 ? (1.0 - abs(at.yx)) * (2.0 * step(0.0, at) - 1.0) : at);
}

// dominantDirection is the middle of a specular lobe. The rougher the surface, the more that leans to the normal.
vec3 dominantDirection(vec3 normal, vec3 toEye, float roughness) {
    float alpha = roughness * roughness;
    return mix(normal, reflect(-toEye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
}

vec3 plainSky(vec3 direction) {
    float down = 1.0 - max(direction.y, 0.0), low = down * down;
    vec3 color = mix(mix(uZenith.rgb, uHorizon.rgb, low * low), uGround.rgb, smoothstep(0.0, 0.3, -direction.y));
    return color + uGlow.rgb * (low * 0.2 / (1.2 - dot(direction, uToSun.xyz)));
}

#ifdef PANORAMA

// The levels of a pbr.Prefiltered, one below another. The irradiance map lies to the right of the second.
uniform sampler2DRect uPrefiltered;
const float prefilterSize = 512.0, prefilterLevels = 7.0, irradianceSize = 32.0;
const vec2 irradianceCorner = vec2(257.0, 513.0);

vec3 inPanorama(vec3 d) { return vec3(uSkyTurn.x * d.x - uSkyTurn.y * d.z, d.y, uSkyTurn.y * d.x + uSkyTurn.x * d.z); }

// skyIrradiance is the light that a matte surface gathers round a direction.
vec3 skyIrradiance(vec3 direction) {
    return texture(uPrefiltered, irradianceCorner + octahedral(inPanorama(direction)) * irradianceSize + 0.5).rgb *
           uSkyTurn.z;
}

vec3 prefilteredLevel(vec2 at, float level) {
    float size = prefilterSize * exp2(-level);
    return texture(uPrefiltered, at * size + vec2(0.5, 2.0 * (prefilterSize - size) + level + 0.5)).rgb;
}

// skyPrefiltered is the light that a glossy surface mirrors.
vec3 skyPrefiltered(vec3 normal, vec3 toEye, float roughness) {
    float level = (roughness - 0.06) / 0.94 * (prefilterLevels - 1.0);
    vec3 d = inPanorama(dominantDirection(normal, toEye, roughness));
    vec2 at = octahedral(d);
    float sharper = clamp(floor(level), 0.0, prefilterLevels - 2.0);
    return mix(prefilteredLevel(at, sharper), prefilteredLevel(at, sharper + 1.0), level - sharper) * uSkyTurn.z;
}

#else

vec3 skyIrradiance(vec3 direction) {
    vec3 above = mix(uZenith.rgb, uHorizon.rgb, 0.3 - 0.2 * direction.y);
    return mix(uGround.rgb, above, 0.5 + 0.5 * direction.y) + uGlow.rgb * 0.08 * (1.0 + dot(direction, uToSun.xyz));
}

vec3 skyPrefiltered(vec3 normal, vec3 toEye, float roughness) {
    vec3 mirrored = reflect(-toEye, normal);
    return mix(plainSky(mirrored), skyIrradiance(mirrored), roughness);
}

#endif

// hazeColor is what far surfaces fade into.
vec3 hazeColor(vec3 direction) {
#ifdef PANORAMA_SHOWN
    return skyIrradiance(direction);
#else
    return plainSky(direction);
#endif
}

// noise is Jimenez's interleaved gradient noise, from 0 to 1. It depends only on the pixel.
float noise() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }
