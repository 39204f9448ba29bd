// The ray of a pixel through the fog.
#include "depth.glsl"
#include "fog.glsl"

struct FogRay {
    vec3 origin, direction;
    float metres;   // to the surface
    float perDepth; // the metres for each of depth
};

vec2 pictureSize() { return vec2(binCounts.xy) / uBinScale.xy; }

FogRay fogRay(vec2 pixel) {
    vec2 screen = 2.0 * pixel / pictureSize() - 1.0;
    vec3 aside = uRight.xyz * screen.x + uUp.xyz * screen.y, way = uForward.xyz + aside * uForward.w;
    float stored = texture(uDepth, pixel).r;
    return FogRay(aside * (1.0 - uForward.w), normalize(way), stored < 1.0 ? linearDepth(stored) * length(way) : 1e9, length(way));
}

float transmittance(FogRay r, float metres) { return exp(-opticalDepth(r.origin.y, r.direction.y, metres)); }

// alikeInFog is near 1 for two rays that end at about the same distance.
float alikeInFog(float metres, float other) {
    float off = 12.0 * (metres - other) / min(metres, other);
    return 1.0 / (1.0 + min(off * off, 1e12));
}
