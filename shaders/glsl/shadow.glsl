// Finds how much of a light reaches a surface, and what that reflects.
#include "brdf.glsl"
#include "maps.glsl"
#include "filter.glsl"
#ifdef RECTS
#include "rect.glsl"
#endif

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

// reflected returns the light that a surface sends to the eye, before shadow.
vec3 reflected(Surface s, Incoming light) {
#ifdef RECTS
    if (light.solidAngle > 0.0) return light.color * reflectedOfRect(s, light);
#endif
    return light.color * brdfCosine(s, light.toLight);
}

// throughMap returns the share of a light that one of its maps lets through. A map is taken from the middle of a
// rectangle, so it knows nothing of a surface that sees only that light's edge.
vec3 throughMap(Incoming light, Surface s, int slot) {
    Receiver r = receiver(light, s);
    if (shadowless(light)) return vec3(1.0);
    if (!(dot(r.normal, light.toLight) > edgeOn)) return vec3(light.solidAngle > 0.0);
    ShadowLookup lookup = lookUp(light, slot, r);
    if (!covers(lookup)) return vec3(1.0);
    if (!r.curved && behindWall(light, lookup, s)) return vec3(0.0);
    return shadowFilter(lookup) * tintAt(light, slot, lookup);
}

// visibility returns the share of a light that nothing blocks.
float visibility(Incoming light, Surface s) {
    Choice choice = chooseMap(light, s.position);
    float lit = 0.0, weight = 1.0 - choice.fade;
    do {
        lit += weight * throughMap(light, s, choice.slot).g;
        weight = choice.fade;
        choice = Choice(choice.next, 0, 0.0);
    } while (weight > 0.0);
    return lit;
}
