// Finds the lights that may reach a pixel.
#include "frame.glsl"

// A row for each visible light: four texels, then five for each of its shadow maps.
uniform sampler2D uLights;
// A row of bits, one for each light, for every column, row and depth slice of the view.
// A light may reach a pixel only if all three have it.
uniform usampler2D uBins;
const ivec3 binCounts = ivec3(64, 36, 32);

const int noMaps = 0, coneMap = 1, cubeMaps = 2, cascadeMaps = 3;

struct Incoming {
    int row, maps;
    vec3 toLight;
    vec3 color;    // as it arrives, before shadow
    float size;    // the radius of a lamp, or the tangent of a sun's angular radius
    bool inRange;  // and in the cone
};

vec4 lightTexel(int row, int column) { return texelFetch(uLights, ivec2(column, row), 0); }

Incoming incoming(int row, vec3 position) {
    vec4 place = lightTexel(row, 0), color = lightTexel(row, 1), axis = lightTexel(row, 2), cone = lightTexel(row, 3);
    bool sun = cone.z > 0.0;
    vec3 offset = sun ? -axis.xyz : place.xyz - position;
    float square = max(dot(offset, offset), 1e-12), share = square * place.w;
    vec3 toLight = offset * inversesqrt(square);
    float window = max(1.0 - share * share, 0.0), spot = clamp(cone.y - cone.x * dot(axis.xyz, toLight), 0.0, 1.0);
    return Incoming(row, int(color.w), toLight, color.rgb * (window * spot * spot / square), axis.w, window * spot > 0.0);
}

struct LightCursor {
    ivec3 bins;
    int word;
    uint bits;
};

LightCursor firstLight(vec3 position) {
    float depth = log2(max(dot(position, uForward.xyz), 1e-20));
    ivec3 bins = clamp(ivec3(vec3(gl_FragCoord.xy, depth - uBinScale.w) * uBinScale.xyz), ivec3(0), binCounts - 1);
    return LightCursor(bins + ivec3(0, binCounts.x, binCounts.x + binCounts.y), -1, 0u);
}

// nextLight returns the row of the next light in order, or -1. Its loop tests at the
// bottom because a software driver runs a loop's whole body to find that it has ended.
int nextLight(inout LightCursor c) {
    do {
        if (c.bits == 0u && ++c.word < uCounts.x) {
            c.bits = texelFetch(uBins, ivec2(c.word, c.bins.x), 0).r & texelFetch(uBins, ivec2(c.word, c.bins.y), 0).r &
                     texelFetch(uBins, ivec2(c.word, c.bins.z), 0).r;
        }
    } while (c.bits == 0u && c.word + 1 < uCounts.x);
    int row = c.bits == 0u ? -1 : 32 * c.word + findLSB(c.bits);
    c.bits &= c.bits - 1u;
    return row;
}
