// Chooses the map of a light that covers a point.
#include "lookup.glsl"

// A map fades into the next from this share of the depth at which it ends. shadow/plan.go has it too.
const float cascadeBlend = 0.9;
const int outerSlot = 4, insetSlot = 6;

// A Choice is the slot of a light that covers a point, and how far the point has faded into the next.
struct Choice {
    int slot, next;
    float fade;
};

Choice chooseMap(Incoming light, vec3 position) {
    float depth = dot(vec4(position, 1.0), uCascadeDepth);
    int cascade = int(dot(step(uSplits, vec4(depth)), vec4(1.0)));

    vec3 size = abs(light.toLight);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    int face = light.maps == cubeMaps ? 2 * axis + int(light.toLight[axis] > 0.0) : 0;

    bool sun = light.maps == cascadeMaps, fades = sun ? cascade < outerSlot : depth < light.inset;
    float end = sun ? uSplits[min(cascade, 3)] : light.inset;
    float fade = fades ? smoothstep(cascadeBlend, 1.0, depth / end) : 0.0;
    return sun ? Choice(cascade, cascade + 1, fade) : Choice(fades ? insetSlot : face, face, fade);
}

// A point is outside its map, or has none, only when culling is for another camera or the atlas is full.
bool covers(ShadowLookup s) {
    return s.border > 0.0 && s.depth < 1.0 && s.texel == clamp(s.texel, s.tile.xy, s.tile.zw);
}

#ifdef TINTED_SHADOWS
// What glass and blended surfaces let through, at half the atlas's size and with no scrolling. Alpha is the depth of the
// nearest, from 0 to 1 over the map's span.
uniform sampler2DRect uTintAtlas;

// tintAt returns the share of a light that those let through to a point.
vec3 tintAt(Incoming light, int slot, ShadowLookup s) {
    if ((int(lightTexel(light.row, spanColumn + 1).w) >> slot & 1) == 0 || !covers(s)) return vec3(1.0);
    float span = lightTexel(light.row, spanColumn + slot / 4)[slot % 4], size = s.tile.z - s.tile.x + 1.0;
    vec2 corner = floor(s.tile.xy / size) * size, at = 0.5 * (s.texel - s.tile.xy) - 0.5;
    // The glass itself must not count, wherever in these texels its plane is nearest.
    float stored = s.depth - 2.0 * dot(abs(s.slope), vec2(1.0)) - s.stride;
    float depth = s.coding.y < 0.0 ? s.coding.y / ((stored - 0.5) * span) : 1.0 - (1.0 - stored) / (s.coding.y * span);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 texel = floor(at) + vec2(i & 1, i >> 1), near = 1.0 - abs(at - texel);
        vec4 found = fetch(uTintAtlas, 0.5 * corner + clamp(texel, 0.0, 0.5 * size - 1.0));
        sum += near.x * near.y * (found.a + 2e-5 < depth ? found.rgb : vec3(1.0));
    }
    return sum;
}
#else
vec3 tintAt(Incoming light, int slot, ShadowLookup s) { return vec3(1.0); }
#endif
