// Finds the lights that may reach a pixel.
#include "frame.glsl"
#include "table.glsl"

// A row for each visible light: five texels, then five for each of its seven shadow maps, then their spans.
uniform sampler2DRect uLights;
const int mapColumn = 5, spanColumn = mapColumn + 5 * 7;
// A row of bits, one for each light, for every column, row and depth slice of the view.
// A light may reach a pixel only if all three have it. Before those bits, a row has one for each of their words that is not 0.
uniform usampler2DRect uBins;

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
};

vec4 lightTexel(int row, int column) { return fetch(uLights, vec2(column, row)); }

// The first two texels decide whether a light arrives, so reaching fetches no more.
Incoming incoming(int row, vec3 position) {
    vec4 place = lightTexel(row, 0), cone = lightTexel(row, 1), color = lightTexel(row, 2);
    bool sun = place.w < 0.0;
    vec3 offset = sun ? place.xyz : place.xyz - position;
    float square = max(dot(offset, offset), 1e-12), share = square * max(place.w, 0.0);
    vec3 toLight = offset * inversesqrt(square);
    // Both falloffs are those of KHR_lights_punctual: 1 - (distance / range)^4, and a cone's squared ramp.
    float window = max(1.0 - share * share, 0.0), spot = clamp(cone.w - dot(cone.xyz, toLight), 0.0, 1.0);
#ifdef GROUPED
    // A lamp that stands for a group takes over the light of the others as theirs fades.
    vec4 far = lightTexel(row, 4);
    color.rgb = mix(color.rgb, far.rgb, min(square * far.w * square * far.w, 1.0));
#endif
    vec3 arriving = color.rgb * (window * spot * spot / square);
    vec4 sizes = lightTexel(row, 3);
    return Incoming(row, int(color.w), toLight, sun ? 1e15 : sqrt(square), arriving, sizes.x, sizes.y, uint(sizes.z),
                    window * spot > 0.0);
}

// findBins returns the three rows in a byte each, which takes one register while the lights are added.
int findBins(vec3 position) {
    float depth = log2(max(dot(position, uForward.xyz), 1e-20));
    ivec3 bins = clamp(ivec3(vec3(gl_FragCoord.xy, depth - uBinScale.w) * uBinScale.xyz), ivec3(0), binCounts - 1);
    return bins.x | (bins.y + binCounts.x) << 8 | (bins.z + binCounts.x + binCounts.y) << 16;
}

uint binBits(int bins, int column) {
    return fetch(uBins, vec2(column, bins & 255)).r & fetch(uBins, vec2(column, bins >> 8 & 255)).r &
           fetch(uBins, vec2(column, bins >> 16)).r;
}

// wordsIn returns a bit for each of 32 words that may have a light for a pixel.
uint wordsIn(int bins, int summary) { return fetch(uBins, vec2(summary, bins >> 16)).r; }

// reaching returns a bit for each of 32 lights that shines on the front of a point.
// Loops over lights test at the bottom, because a software driver runs a loop's whole
// body once more to find that it has ended.
uint reaching(int bins, int word, vec3 position, vec3 normal) {
    uint left = binBits(bins, uCounts.w + word);
    uint found = 0u;
    do {
        Incoming light = incoming(32 * word + max(findLSB(left), 0), position);
        uint rest = left & (left - 1u);
        found |= light.inRange && dot(normal, light.toLight) > 0.0 ? left ^ rest : 0u;
        left = rest;
    } while (left != 0u);
    return found;
}
