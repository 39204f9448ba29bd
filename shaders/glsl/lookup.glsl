// Where a point lies in a shadow map, and the tests that a filter builds on.
//
// There is no bias to tune. A texel holds the depth at its own centre, which is not where the point is. So
// it is compared with the depth that the receiver's own plane has at that centre. A texel shades the point
// only if what it holds is in both of these regions:
//
//       light |        . lifted plane          above the plane, lifted half a texel, so that neither
//             v      .  /                      the receiver nor a facet beside it counts as a caster
//       # # # # #  .  /  receiver
//       # # # #  .  /
//       # # #  .  /                            nearer the light than the point is, since a surface
//       - - -.- -o  the point                  beyond it may bend up towards the light
//
// The lift also covers the map's level of detail, which is out by no more than that. The picture's level
// may be out by more, so that is added. The lookup itself is never moved, so shadows stay attached to their casters.
#include "lights.glsl"

uniform sampler2DRect uAtlas;

struct ShadowLookup {
    vec2 texel;      // the point, in texels of the atlas; texel centres are at .5
    float border;    // how many texels from it a filter may look
    float depth;     // of the lifted plane there, as the map stores depth
    vec2 slope;      // its change per texel
    float lift;      // by how much that is less than the point's own depth
    float stride;    // the change of depth over a texel's width, along the light
    mat3x2 shift;    // takes a short step in metres to one in texels
    vec2 density;    // texels per metre at the point
    float lightSize; // as in Incoming
    float distance;  // of the point along the map's axis, in metres
    vec2 coding;     // the map stores x + y * distance, or x + y / distance if y < 0
    vec4 tile;       // its first and last texels; if it has scrolled, they run past the tile and wrap round
#ifdef TECHNIQUE
    float mapDepth, mapSpan; // see technique.glsl
#endif
};

// The rounding of stored depths.
const float depthNoise = 2e-7;

// A Receiver is the point that a light is looked up for.
struct Receiver {
    vec3 position, normal;
    float raised;   // it lies this far from the position, along the normal
    float rounding; // and may be out by this much
    bool curved;
};

// alongAxis returns a receiver's position and normal along one axis of a map.
vec2 alongAxis(vec4 axis, Receiver r) {
    float normal = dot(axis.xyz, r.normal);
    return vec2(dot(axis, vec4(r.position, 1.0)) + normal * r.raised, normal);
}

// lookUp finds a receiver in one of a light's maps. Each texel is used up before the next is fetched, so
// that a GPU needs few registers.
ShadowLookup lookUp(Incoming light, int slot, Receiver r) {
    int first = mapColumn + 5 * slot;
    mat3 axes;
    mat3x2 along;
    for (int i = 0; i < 3; i++) {
        vec4 axis = lightTexel(light.row, first + i);
        axes[i] = axis.xyz;
        along[i] = alongAxis(axis, r);
    }
    vec3 p = transpose(along)[0], n = transpose(along)[1];
    vec4 coding = lightTexel(light.row, first + 4), place = lightTexel(light.row, first + 3);
    bool perspective = coding.y < 0.0;

    ShadowLookup s;
    s.density = place.xy / (perspective ? p.z : 1.0);
    s.texel = p.xy * s.density + place.zw;
    vec2 recession = perspective ? p.xy / p.z : vec2(0.0);
    s.shift = transpose(mat2x3((axes[0] - axes[2] * recession.x) * s.density.x,
                               (axes[1] - axes[2] * recession.y) * s.density.y));
    s.border = 1024.0 * fract(coding.w) - 1.0;
    s.lightSize = light.size;
    s.distance = p.z;
    s.coding = vec2(perspective ? 0.5 : 0.0, coding.y);
    s.tile = vec4(coding.xz, coding.xz + floor(coding.w) - 1.0);

    // In the map's space the receiver's plane is n.q = n.p, and lifting it adds to the right-hand side.
    //
    // For a sun, q = (x, y, z) gives z = (n.p + lift - n.x x - n.y y) / n.z. So at the point the lifted plane
    // is lift / n.z away, and its slope is -n.xy / n.z. Here "facing" is n.z.
    //
    // For a lamp, q = z (u, v, 1) gives 1 / z = (n.x u + n.y v + n.z) / (n.p + lift). The map stores
    // 1 / z, so that is linear too. Here "facing" is n.p: minus the lamp's height over the plane. A lamp
    // that all but touches a wall could end up behind the lifted plane, which would flip the test. So
    // "lifted" keeps at least a quarter of that height.
    float texel = 1.0 / min(s.density.x, s.density.y), lift = 0.5 * texel + r.rounding;
    float facing = min(perspective ? dot(n, p) : n.z, -1e-20);
    float lifted = min(facing + lift, 0.25 * facing);
    s.depth = perspective ? 0.5 * (1.0 - depthNoise) + coding.y * facing / (lifted * p.z)
                          : coding.y * (p.z + lift / facing) - depthNoise;
    s.slope = coding.y * n.xy / (place.xy * (perspective ? lifted : -facing));

    s.lift = (perspective ? 0.5 + coding.y / p.z : coding.y * p.z) - s.depth;
    s.stride = (texel + r.rounding) * (perspective ? -coding.y / (p.z * p.z) : coding.y) + depthNoise;
#ifdef TECHNIQUE
    s.mapSpan = lightTexel(light.row, spanColumn + slot / 4)[slot % 4];
    s.mapDepth = perspective ? p.z * lifted / (facing * s.mapSpan) : 1.0 - (1.0 - s.depth) / (coding.y * s.mapSpan);
    s.mapDepth = clamp(s.mapDepth, 0.0, 1.0);
#endif
    return s;
}

// storedAt returns the depth in a texel of the map. A tile's corner is a multiple of its size, which is a power of two.
float storedAt(ShadowLookup s, vec2 texel) {
    int mask = int(s.tile.z - s.tile.x);
    return fetch(uAtlas, vec2(ivec2(s.tile.xy) & ~mask | ivec2(texel) & mask)).r;
}

// shadowTexel returns the depth stored in the texel that holds a position.
float shadowTexel(ShadowLookup s, vec2 at) { return storedAt(s, clamp(at, s.tile.xy, s.tile.zw)); }

// shadowPlane returns the depth of the lifted plane in that texel.
float shadowPlane(ShadowLookup s, vec2 at) { return s.depth + dot(floor(at) + 0.5 - s.texel, s.slope); }

// shadowLimit returns the depth below which that texel shades the point.
float shadowLimit(ShadowLookup s, vec2 at) { return min(shadowPlane(s, at), s.depth + s.lift); }

// shadowTap returns 1 if the texel that holds a position lets light through to the point, else 0.
float shadowTap(ShadowLookup s, vec2 at) { return step(shadowLimit(s, at), shadowTexel(s, at)); }

// Votes are how some texels divide among four kinds, for a filter that must not leak at corners.
struct Votes {
    float lit;     // the texel lets light through
    float shaded;  // it shades the point
    float inPlane; // the receiver's plane is well towards the light there, and the texel holds that plane
    // There is one that holds something else there; or what it holds is well towards the light, and not above
    // the plane.
    bool other;
};

// vote adds a texel, where the receiver's plane is deeper than the point by some amount.
void vote(inout Votes votes, ShadowLookup s, vec2 at, float plane, float weight) {
    const float tolerance = 0.06; // of the lift
    float stored = storedAt(s, at) - (s.depth + s.lift);
    bool shaded = stored < min(plane - s.lift, 0.0), clear = min(stored, plane) > -s.stride;
    bool inPlane = abs(stored - plane) < tolerance * s.lift, doubtful = !(shaded || clear);
    // Written as sums, these would all be put off to the end, with a register for each term.
    votes.shaded = shaded ? votes.shaded + weight : votes.shaded;
    votes.lit = clear && !shaded ? votes.lit + weight : votes.lit;
    votes.inPlane = doubtful && inPlane ? votes.inPlane + weight : votes.inPlane;
    votes.other = votes.other || doubtful && !inPlane;
}

// spline returns the weight of the texel before, at or after a point that is some way across its own.
float spline(int texel, float f) {
    return texel < 0 ? 0.5 * (1.0 - f) * (1.0 - f) : texel > 0 ? 0.5 * f * f : 0.75 - (f - 0.5) * (f - 0.5);
}

// countVotes weighs 3 x 3 texels, so many apart, with a quadratic B-spline. That hides the texel grid.
Votes countVotes(ShadowLookup s, vec2 apart) {
    vec2 middle = floor(s.texel), f = s.texel - middle, rise = apart * s.slope;
    float plane = dot(0.5 - f, s.slope);
    Votes votes = Votes(0.0, 0.0, 0.0, false);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 at = clamp(middle + vec2(x, y) * apart, s.tile.xy, s.tile.zw);
            vote(votes, s, at, plane + float(y) * rise.y + float(x) * rise.x, spline(x, f.x) * spline(y, f.y));
        }
    }
    return votes;
}

// shareLit turns votes into light. Past the end of a wall, its plane runs through the roof that shades it and
// out into the sun. So where the receiver ends, neither of those says much. With no vote at all, it is lit.
float shareLit(Votes votes) {
    float lit = votes.lit + votes.inPlane * (votes.other ? 0.02 : 1.0);
    return 1.0 - votes.shaded / max(lit + votes.shaded, 1e-4);
}

// shadowPenumbra returns the radius, in metres at the point, of the penumbra of a caster with a stored depth.
// By similar triangles, that is the light's radius times the caster's distance from the point over its
// distance from the light. For a sun, lightSize is already such a ratio.
float shadowPenumbra(ShadowLookup s, float stored) {
    float share = (stored - s.coding.x) / s.coding.y;
    return s.lightSize * (s.coding.y < 0.0 ? s.distance * share - 1.0 : s.distance - share);
}
