// Finds the lights that may reach a pixel.
#include "frame.glsl"
#include "table.glsl"
#ifdef FOG
#include "fog.glsl"
#endif
#ifdef SLIDES
#include "constants.glsl"
#endif

// A row for each visible light: seven texels, then five for each of its seven shadow maps, then their spans.
//
// The bins follow those rows. There is one for every column, row and depth slice of the view, with a bit for each light.
// A light may reach a pixel only if all three have it. Before those bits, a bin has one for each of their words that
// is not 0. A texel holds a word as its two halves.
uniform sampler2DRect uLights;
const int mapColumn = 7, spanColumn = mapColumn + 5 * 7, rowTexels = spanColumn + 2;

const int noMaps = 0, coneMap = 1, cubeMaps = 2, cascadeMaps = 3;

struct Incoming {
    int row, maps;
    vec3 toLight;
    float distance; // for a sun, farther than anything
    vec3 color;    // as it arrives, before shadow
    float size;    // the radius of a lamp, or the tangent of a sun's angular radius
    float inset;   // the camera's depth up to which a lamp's inset serves
    uint number;   // among the scene's lights
    bool inRange;  // and in the cone
    float solidAngle; // about that of a rectangle, by which its luminance was multiplied; 0 for any other light
};

vec4 lightTexel(int row, int column) { return fetch(uLights, vec2(column, row)); }

// The first two texels decide whether a light arrives, so reaching fetches no more.
Incoming incoming(int row, vec3 position) {
    vec4 place = lightTexel(row, 0), cone = lightTexel(row, 1), color = lightTexel(row, 2), sizes = lightTexel(row, 3);
    bool sun = place.w < 0.0;
    vec3 offset = sun ? place.xyz : place.xyz - position;
    float square = max(dot(offset, offset), 1e-12), share = square * max(place.w, 0.0);
    vec3 toLight = offset * inversesqrt(square);
    // Both falloffs are those of KHR_lights_punctual: 1 - (distance / range)^4, and a cone's squared ramp.
    float window = max(1.0 - share * share, 0.0), spot = clamp(cone.w - dot(cone.xyz, toLight), 0.0, 1.0);
    float spread = spot * spot / square, solidAngle = 0.0;
#ifdef GROUPED
    // A lamp that stands for a group takes over the light of the others as theirs fades.
    vec4 far = lightTexel(row, 4);
    color.rgb = mix(color.rgb, far.rgb, min(square * far.w * square * far.w, 1.0));
#endif
#if defined(RECTS) || defined(SLIDES)
    vec4 x = lightTexel(row, 5), y = lightTexel(row, 6);
    float cosine = max(-dot(cone.xyz, toLight) * inversesqrt(max(dot(cone.xyz, cone.xyz), 1e-30)), 1e-9);
#endif
#ifdef RECTS
    solidAngle = x.w * cosine / (square + x.w / 3.14159265); // x.w is its area
    spread = x.w > 0.0 ? solidAngle * spot : spread;
#endif
#ifdef SLIDES
    vec2 inSlide = 0.5 + 0.5 * vec2(-dot(toLight, x.xyz), dot(toLight, y.xyz)) / cosine;
    color.rgb *= y.w > 0.0 ? slideTexel(int(y.w) - 1, inSlide) : vec3(1.0);
#endif
#ifdef FOG
    spread *= sun ? 1.0 : exp(-opticalDepth(position.y, toLight.y, sqrt(square)));
#endif
    return Incoming(row, int(color.w), toLight, sun ? 1e15 : sqrt(square), color.rgb * (window * spread), sizes.x, sizes.y,
                    uint(sizes.z), window * spot > 0.0, solidAngle);
}

// findBins returns the three bins in a byte each, which takes one register while the lights are added.
int findBins(vec2 pixel, vec3 position) {
    float depth = log2(max(dot(position, uForward.xyz), 1e-20));
    ivec3 bins = clamp(ivec3(vec3(pixel, depth - uBinScale.w) * uBinScale.xyz), ivec3(0), binCounts - 1);
    return bins.x | (bins.y + binCounts.x) << 8 | (bins.z + binCounts.x + binCounts.y) << 16;
}

uint binWord(int bin, int word) {
    uint at = uint(uBinLayout.x + bin * uBinLayout.y + word), row = at / uint(rowTexels);
    ivec2 halves = ivec2(lightTexel(int(row), int(at - row * uint(rowTexels))).xy);
    return uint(halves.x | halves.y << 16);
}

// wordsIn returns a bit for each of 32 words that may have a light for a pixel.
uint wordsIn(int bins, int summary) { return binWord(bins >> 16, summary); }

// onScreen returns a bit for each of 32 lights that may reach a pixel at some depth.
uint onScreen(int bins, int word) { return binWord(bins & 255, uCounts.w + word) & binWord(bins >> 8 & 255, uCounts.w + word); }

// reaching returns a bit for each of 32 lights that shines on the front of a point.
// Loops over lights test at the bottom, because a software driver runs a loop's whole
// body once more to find that it has ended.
uint reaching(int bins, int word, vec3 position, vec3 normal) {
    uint left = onScreen(bins, word) & binWord(bins >> 16, uCounts.w + word), found = 0u;
    do {
        Incoming light = incoming(32 * word + max(findLSB(left), 0), position);
        uint rest = left & (left - 1u);
        found |= light.inRange && (dot(normal, light.toLight) > 0.0 || light.solidAngle > 0.0) ? left ^ rest : 0u;
        left = rest;
    } while (left != 0u);
    return found;
}
