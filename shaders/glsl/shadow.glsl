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

// Below this cosine, rounding may decide whether a surface faces the light at all.
const float edgeOn = 1e-3;

// casterHeight returns how far a texel's caster is over the receiver's plane, as the map stores depth.
float casterHeight(ShadowLookup s, vec2 at) { return shadowPlane(s, at) + s.lift - shadowTexel(s, at); }

// behindWall reports whether a point is at the foot of a wall that stands between the eye and the light.
//
// A filter would mix in texels from the lit side of that wall. And a multisampled pixel is shaded once, at its centre,
// which can be out in the light while the samples that show are in the room. So this finds the wall's own plane in the
// map. If that meets the receiver within the filter's reach, and the eye is on its dark side, then so is all that the
// eye can see here.
//
//        light ->   |  wall
//                   |         . eye
//                   |     .
//        ___________|_o___________  receiver
bool behindWall(Incoming light, ShadowLookup lookup, Surface s) {
    const float filterTexels = 1.7, leastTexels = 5.0, mostTexels = 24.0, tolerance = 0.35;
#ifdef MULTISAMPLED
    mat2 pixel = 0.5 * mat2(lookup.shift * s.across, lookup.shift * s.up); // the samples' offsets, in texels
#else
    const mat2 pixel = mat2(0.0);
#endif
    // The ray to the eye is inside the room, so the map has the wall over it, even in a corner. Depth is linear across
    // a plane, so three texels there give its gradient, and a fourth says whether it is nearly a plane.
    vec2 way = lookup.shift * s.toEye, side = 2.0 * step(0.0, way) - 1.0;
    float texels = min(leastTexels + length(abs(pixel[0]) + abs(pixel[1])), mostTexels);
    vec2 along = way * inversesqrt(max(dot(way, way), 1e-30)), at = lookup.texel + along * texels;
    at = floor(clamp(at, lookup.tile.xy + 2.0, lookup.tile.zw - 2.0)) + 0.5;
    float height = casterHeight(lookup, at);
    vec2 rise = vec2(casterHeight(lookup, at + vec2(side.x, 0.0)), casterHeight(lookup, at + vec2(0.0, side.y))) - height;
    float twist = casterHeight(lookup, at + 2.0 * side) - height - 2.0 * (rise.x + rise.y);
    float perTexel = abs(rise.x) + abs(rise.y);
    vec2 gradient = rise * side;
    float overPoint = height + dot(gradient, lookup.texel - at), perPixel = dot(abs(gradient * pixel), vec2(1.0));

    // That plane may be a post's, which ends before it gets here. A wall is over the whole of the ray.
    vec2 nearer = floor(lookup.texel + along * (texels - 3.5)) + 0.5;
    float expected = height + dot(gradient, nearer - at);
    bool unbroken = expected < lookup.lift || casterHeight(lookup, nearer) > 0.5 * expected;

    // A step towards the eye has a height too, which is measured along the light.
    float depthPerMetre = lookup.coding.y / (lookup.coding.y < 0.0 ? -lookup.distance * light.distance : 1.0);
    float eyeRise = depthPerMetre * dot(s.toEye, s.plane) / max(dot(light.toLight, s.plane), 1e-6);

    return height + rise.x + rise.y > lookup.lift && abs(twist) < tolerance * perTexel + 2.0 * depthNoise &&
           overPoint < filterTexels * perTexel + 2.0 * perPixel && overPoint > -(0.5 * perTexel + perPixel) &&
           unbroken && dot(gradient, way) > 1.05 * eyeRise;
}

// A smooth ball of few facets has some that face away from the light though their normals say that they are
// lit. Their own shadow would cut a stair-stepped edge across the shading. So a point on one is looked up
// from the curved surface that the facet stands for, which is clear of the ball.
Receiver receiver(Incoming light, Surface s) {
    float flatCosine = dot(s.plane, light.toLight);
    bool curved = flatCosine < grazing && dot(s.smoothed, light.toLight) > flatCosine + 1e-3;
    return Receiver(s.position, curved ? s.smoothed : s.plane, curved ? s.bulge : 0.0,
                    s.rounding + vLevelError, curved);
}

bool shadowless(Incoming light) { return light.maps == noMaps || vReceives == 0.0; }

// throughMap returns the share of a light that one of its maps lets through.
float throughMap(Incoming light, Surface s, int slot) {
    Receiver r = receiver(light, s);
    if (shadowless(light)) return 1.0;
    if (!(dot(r.normal, light.toLight) > edgeOn)) return 0.0;
    ShadowLookup lookup = lookUp(light, slot, r);
    if (!covers(lookup)) return 1.0;
    if (!r.curved && behindWall(light, lookup, s)) return 0.0;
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
