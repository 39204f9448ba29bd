// What a shadow technique is written against. A technique is one file, NAME.technique.glsl, and
// moments.technique.glsl is an example. The names here are promised, and so are these from lookup.glsl: s.texel,
// s.border, s.density, shadowTap, shadowTexel, shadowLimit and shadowPenumbra.
//
//     casters ──▶ shadowCaster ──▶ the map ──▶ shadowPass, so many times ──▶ shadowFilter
//
// It must define the lookup, which returns the share of the light that arrives:
//
//     float shadowFilter(ShadowLookup s)
//
// That alone makes a filter of the depth map. For a map of its own beside that, it defines:
//
//     #define MAP_FORMAT rg32f           r, rg or rgba; then 8 or 16 for 0 to 1, or 16f or 32f
//     vec4 shadowCaster(ShadowCaster c)  what the nearest caster leaves in a texel
//
// And if it wants them:
//
//     #define MAP_PASSES 2               up to 16; they run over a tile whenever that has been drawn
//     vec4 shadowPass(ShadowPass p)      a texel's new value
//     #define MAP_BORDER 6               the texels that passes and lookup together reach; the default is 2
//
// The file becomes part of the renderer's shaders, and shares their names. None of those will ever begin with "my", in
// any case, so begin your own with that.
#include "lookup.glsl"
#include "sky.glsl" // for noise(), from 0 to 1

uniform sampler2DRect uMap;

// Depths here are linear for every kind of light. They run from 0 to 1 across all that the map serves, which is
// a span of some metres. A caster nearer the light than that has depth 0, and a texel with no caster has depth 1.
// A lookup's s.mapDepth is the point's own, less the built-in bias, and s.mapSpan is the span.
struct ShadowCaster {
    float depth;
};

struct ShadowPass {
    int number;   // from 0
    float border; // as s.border: MAP_BORDER, or less in a tile that is too small for that
    float span;
    vec2 ownPlace; // these two are only for passTexel
    vec4 ownTile;
};

// passTexel returns what the map held before this pass, some texels from the one being written.
// Between texels it mixes the nearest four.
vec4 passTexel(ShadowPass p, vec2 offset) {
    return texture(uMap, clamp(p.ownPlace + offset, p.ownTile.xy, p.ownTile.zw));
}

// mapTexel returns what the map holds at a position such as s.texel, mixed likewise.
vec4 mapTexel(ShadowLookup s, vec2 at) { return texture(uMap, clamp(at, s.tile.xy + 0.5, s.tile.zw + 0.5)); }
