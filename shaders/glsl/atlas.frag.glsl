// Shows one tile of the atlas, brighter towards the light, with dark outlines; or what a technique keeps there.
#include "table.glsl"

uniform sampler2DRect uAtlas, uMap;
uniform vec4 uShownTile;   // its centre and half size in texels, and the depth that shows as black
uniform vec4 uDepthCoding; // as ShadowLookup.coding, then the range of depth to show
uniform vec2 uScroll;      // by how many texels the map wraps round its tile

in vec2 vScreen;
out vec4 fragment;

float storedAt(vec2 offset) {
    vec2 inTile = clamp(floor(vScreen * uShownTile.z) + offset, -uShownTile.z, uShownTile.z - 1.0);
    return fetch(uAtlas, floor(uShownTile.xy - uShownTile.z + mod(inTile + uShownTile.z + uScroll, 2.0 * uShownTile.z))).r;
}

// outline is 0 on a plane, across which stored depth is linear, and near 1 at a step.
float outline(float here) {
    float stride = ceil(dFdx(vScreen.x) * uShownTile.z);
    vec2 before = here - vec2(storedAt(vec2(-stride, 0.0)), storedAt(vec2(0.0, -stride)));
    vec2 after = vec2(storedAt(vec2(stride, 0.0)), storedAt(vec2(0.0, stride))) - here;
    return length(after - before) / (length(after) + length(before) + 1e-6);
}

#ifdef OWN_MAP
// A value over 1 shows as stripes, one for each factor of 256.
void main() {
    vec3 held = abs(fetch(uMap, floor(uShownTile.xy + min(vScreen * uShownTile.z, uShownTile.z - 1.0))).rgb);
    fragment = vec4(mix(held, fract(log2(max(held, 1.0)) / 8.0), greaterThan(held, vec3(1.0))), 1.0);
}
#else
void main() {
    float stored = storedAt(vec2(0.0)), share = (stored - uDepthCoding.x) / uDepthCoding.y;
    float height = max(uShownTile.w - (uDepthCoding.y < 0.0 ? 1.0 / share : share), 0.0) / uDepthCoding.z;
    float brightness = (1.0 - 0.7 * exp(-height)) * (1.0 - 0.6 * outline(stored));
    vec3 tint = uDepthCoding.y < 0.0 ? vec3(1.0, 0.85, 0.65) : vec3(0.75, 0.87, 1.0);
    fragment = vec4(tint * (stored < 1.0 ? brightness : 0.12), 1.0);
}
#endif
