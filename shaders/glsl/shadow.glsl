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

// behindWall reports whether a point may be just behind a wall that shades the rest of its pixel.
//
// A multisampled pixel is shaded once, at its centre. Where a floor runs on under a thin wall, that centre can
// be out in the sun while the samples that show are in the room. The room is on the camera's side, so this
// looks a little that way along the surface, for a caster so close that it can only be such a wall.
bool behindWall(Incoming light, int slot, Surface s) {
    const float stepPixels = 1.5, longestPixels = 4.0, rise = 0.4, reach = 2.5;
    vec3 way = s.toEye - s.plane * dot(s.toEye, s.plane);
    vec2 onScreen = vec2(dot(cross(way, s.up), s.plane), dot(cross(s.across, way), s.plane));
    float scale = min(stepPixels * length(cross(s.across, s.up)) / max(length(onScreen), 1e-30),
                      longestPixels * min(length(s.across), length(s.up)) / max(length(way), 1e-6));
    // The step rises a little, so as not to go under a surface that bends up.
    float stepped = scale * length(way);
    ShadowLookup probe = lookUp(light, slot, s.position + way * scale + s.plane * (rise * stepped), s.plane, s.rounding);
    float texels = 1.0 + reach * stepped * min(probe.density.x, probe.density.y);
    float stored = shadowTexel(probe, probe.texel);
    return stored < shadowLimit(probe, probe.texel) && stored > probe.depth + probe.lift - texels * probe.stride;
}

#ifdef FILTER_EXACT
#include "exact.glsl"

// exactly lets the map decide where all its texels agree, and traces rays where they do not. It also
// traces where a texel is so many pixels wide that a whole caster could hide between two.
float exactly(Incoming light, int slot, vec3 position, vec3 normal, Surface s) {
    const float coarsePixels = 3.0;
    ShadowLookup lookup = lookUp(light, slot, position, normal, s.rounding);
    if (!covers(lookup)) return 1.0;
    vec4 votes = countVotes(lookup);
    float pixel = min(length(s.across), length(s.up)), lit = shareLit(votes);
    bool coarse = coarsePixels * pixel * min(lookup.density.x, lookup.density.y) < 1.0;
    if (!coarse && votes.w == 0.0 && (votes.y == 0.0 || votes.x + votes.z == 0.0)) return lit;

    // The rays start in the surface itself, which keeps edges in place, and ignore what they hit within
    // its rounding. A mask has one sample to a pixel, so there all four are the same.
    float near = (1e-5 * length(position) + 2.0 * s.rounding) / max(dot(normal, light.toLight), 0.02);
    vec4 place = lightTexel(light.row, 0);
    float far = place.w < 0.0 ? 1e30 : distance(place.xyz, position);
#ifdef VIEW_SHADOW
    return traceBeam(light, Beam(position, light.toLight, vec3(0.0), vec3(0.0), near, far), lit);
#else
    return traceBeam(light, Beam(position, light.toLight, s.across, s.up, near, far), lit);
#endif
}
#endif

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
#if defined(MULTISAMPLED) || defined(FILTER_EXACT) && !defined(VIEW_SHADOW)
    if (!curved && behindWall(light, choice.slot, s)) return 0.0;
#endif
#ifdef FILTER_EXACT
    return exactly(light, choice.slot, position, normal, s);
#else
    float lit = 0.0, weight = 1.0 - choice.fade;
    do {
        ShadowLookup lookup = lookUp(light, choice.slot, position, normal, s.rounding);
        lit += weight * (covers(lookup) ? shadowFilter(lookup) : 1.0);
        weight = choice.fade;
        choice = Choice(choice.next, 0, 0.0);
    } while (weight > 0.0);
    return lit;
#endif
}
