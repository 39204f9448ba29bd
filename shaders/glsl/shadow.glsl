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
bool covers(ShadowLookup s) {
    return s.border > 0.0 && s.depth < 1.0 && s.texel == clamp(s.texel, s.tile.xy, s.tile.zw);
}

// A facet that faces the light by less than this cosine is not trusted to shade itself.
const float grazing = 0.04;

// casterHeight returns how far a texel's caster is over the receiver's plane, as the map stores depth.
float casterHeight(ShadowLookup s, vec2 at) { return shadowPlane(s, at) + s.lift - shadowTexel(s, at); }

// behindWall reports whether a point may be just behind a wall that shades the rest of its pixel.
//
// A multisampled pixel is shaded once, at its centre. Where a floor runs on under a thin wall, that centre can
// be out in the sun while the samples that show are in the room. The room is on the camera's side, so this looks
// that way along the surface, at how high the caster is over three points. A wall rises through them in a straight
// line, from a foot within the first step. So does a gentle slope, but the eye looks over that. The centre is
// hidden only if the eye's own ray passes under the caster.
bool behindWall(Incoming light, ShadowLookup lookup, Surface s) {
    const float leastTexels = 1.5, leastRise = 0.4, tolerance = 0.25, steepest = 0.7, stepsBack = 3.0;
    float texels = s.stride * min(lookup.density.x, lookup.density.y);
    float stretch = max(leastTexels / max(texels, 1e-6), 1.0);
    vec3 heights;
    for (int i = 0; i < 3; i++) {
        heights[i] = casterHeight(lookup, lookup.texel + lookup.inwards * (stretch * float(1 + 2 * i)));
    }
    float rise = 0.25 * (heights.z - heights.x); // in a step

    // A point some steps back along the eye's ray has a height too, which is measured along the light.
    vec3 back = s.toEye * (stepsBack * stretch * s.stride);
    float depthPerMetre = lookup.coding.y / (lookup.coding.y < 0.0 ? -lookup.distance * light.distance : 1.0);
    float rayHeight = depthPerMetre * dot(back, s.plane) / max(dot(light.toLight, s.plane), 1e-6);

    // Seen from nearly straight on, that point is not yet past the wall.
    return dot(s.toEye, s.plane) < steepest && rise > leastRise * max(texels, leastTexels) * lookup.stride &&
           heights.x > 0.0 && heights.x < (1.0 + tolerance) * rise &&
           abs(heights.y - heights.x - 2.0 * rise) < 2.0 * tolerance * rise &&
           casterHeight(lookup, lookup.texel + lookup.shift * back) > rayHeight;
}

// A smooth ball of few facets has some that face away from the light though their normals say that they are
// lit. Their own shadow would cut a stair-stepped edge across the shading. So a point on one is looked up
// from the curved surface that the facet stands for, which is clear of the ball.
Receiver receiver(Incoming light, Surface s) {
    float flatCosine = dot(s.plane, light.toLight);
    bool curved = flatCosine < grazing && dot(s.smoothed, light.toLight) > flatCosine + 1e-3;
    return Receiver(s.position, curved ? s.smoothed : s.plane, curved ? s.bulge : 0.0,
                    s.rounding + vLevelError, towardsEye(s) * s.stride, curved);
}

bool shadowless(Incoming light) { return light.maps == noMaps || vReceives == 0.0; }

// throughMap returns the share of a light that one of its maps lets through.
float throughMap(Incoming light, Surface s, int slot) {
    Receiver r = receiver(light, s);
    if (shadowless(light)) return 1.0;
    if (!(dot(r.normal, light.toLight) > 0.0)) return 0.0;
    ShadowLookup lookup = lookUp(light, slot, r);
    if (!covers(lookup)) return 1.0;
#ifdef MULTISAMPLED
    if (!r.curved && behindWall(light, lookup, s)) return 0.0;
#endif
    return shadowFilter(lookup);
}

// visibility returns the share of a light that nothing blocks.
float visibility(Incoming light, Surface s) {
    Choice choice = chooseMap(light, s.position);
    float lit = 0.0, weight = 1.0 - choice.fade;
    do {
        lit += weight * throughMap(light, s, choice.slot);
        weight = choice.fade;
        choice = Choice(choice.next, 0, 0.0);
    } while (weight > 0.0);
    return lit;
}
