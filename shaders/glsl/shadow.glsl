// Chooses the map of a light that covers a point, and filters it.
#include "brdf.glsl"
#include "lookup.glsl"
#include "filter.glsl"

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
bool covers(ShadowLookup s) { return s.border > 0.0 && s.depth < 1.0 && s.texel == clamp(s.texel, s.tile.xy, s.tile.zw); }

// A facet that faces the light by less than this cosine is not trusted to shade itself.
const float grazing = 0.04;

// visibility returns the share of a light that nothing blocks.
//
// A smooth ball of few facets has some that face away from the light though their normals say that they are
// lit. Their own shadow would cut a stair-stepped edge across the shading. So a point on one is looked up
// from the curved surface that the facet stands for, which is clear of the ball.
float visibility(Incoming light, Surface s) {
    if (light.maps == noMaps || vReceives == 0.0) return 1.0;
    float flatCosine = dot(s.plane, light.toLight), smoothCosine = dot(s.smoothed, light.toLight);
    if (!(max(flatCosine, smoothCosine) > 0.0)) return 0.0;
    bool curved = flatCosine < grazing && smoothCosine > flatCosine + 1e-3;
    vec3 normal = curved ? s.smoothed : s.plane, position = curved ? s.position + s.smoothed * s.bulge : s.position;

    Choice choice = chooseMap(light, s.position);
    float lit = 0.0, weight = 1.0 - choice.fade;
    do {
        ShadowLookup lookup = lookUp(light, choice.slot, position, normal, s.rounding);
        lit += weight * (covers(lookup) ? shadowFilter(lookup) : 1.0);
        weight = choice.fade;
        choice = Choice(choice.next, 0, 0.0);
    } while (weight > 0.0);
    return lit;
}
