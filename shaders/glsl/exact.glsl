// The exact filter. The map decides where all its texels agree, and rays decide the rest.
#include "shadow.glsl"
#include "trace.glsl"

#ifdef VIEW_SHADOW
const float beamWidth = 0.0; // a mask has one sample to a pixel, so its four rays are the same
#else
const float beamWidth = 1.0;
#endif

const int softBeams = 96; // to a light that has a size

// A Verdict is what the map says of a light, and the rays to trace if that is in doubt.
struct Verdict {
    float lit;
    bool doubtful;
    uint light;
    vec3 origin, toLight;
    float cosine, distance;
    vec3 tint;
#ifdef SOFT
    vec3 normal;
    mat2x3 extent; // the half axes of the light, as seen from a unit of distance
    bool square;
#endif
};

Verdict askMap(Incoming light, Surface s) {
    // Where a texel is this many pixels wide, a whole caster could hide between two.
    const float coarsePixels = 3.0;
    Receiver r = receiver(light, s);
    int slot = chooseMap(light, s.position).slot;
    ShadowLookup lookup = lookUp(light, slot, r);
    Verdict v;
    v.light = light.number;
    v.origin = r.position + r.normal * r.raised;
    v.toLight = light.toLight;
    v.cosine = dot(r.normal, light.toLight);
    v.distance = light.distance;
    v.tint = shadowless(light) ? vec3(1.0) : tintAt(light, slot, lookup);

    // The votes must span the rays, in a pixel that is wider than a texel.
    vec2 pixel = max(abs(lookup.shift * s.across), abs(lookup.shift * s.up));
    ivec2 apart = ivec2(clamp(ceil(0.35 * beamWidth * pixel), 1.0, 64.0));
    apart += ivec2(equal(apart % 3, ivec2(0))); // in step with the marks in a cut-out, they could all miss them
    Votes votes = countVotes(lookup, vec2(apart));
    bool coarse = coarsePixels * min(length(s.across), length(s.up)) * min(lookup.density.x, lookup.density.y) < 1.0;
    bool dark = !(v.cosine > edgeOn) || beamWidth > 0.0 && !r.curved && covers(lookup) && behindWall(light, lookup, s);
    v.lit = shadowless(light) ? 1.0 : dark ? 0.0 : covers(lookup) ? shareLit(votes) : 1.0;
    // A pixel that has no sample is run only for its neighbours' derivatives.
    v.doubtful = !shadowless(light) && !dark && covers(lookup) && gl_SampleMaskIn[0] != 0 &&
                 (coarse || votes.other || votes.shaded > 0.0 && votes.lit + votes.inPlane > 0.0);
#ifdef SOFT
    // A penumbra is in doubt, with a margin since the map only guesses its width.
    float radius = findPenumbra(lookup), soft = discTaps(lookup, min(1.6 * radius + 1.0, lookup.border) * float(radius > 0.0));
    v.doubtful = v.doubtful || !shadowless(light) && !dark && covers(lookup) && gl_SampleMaskIn[0] != 0 && soft > 0.0;
    v.lit = !(v.cosine > edgeOn) && light.solidAngle > 0.0 ? 1.0 : v.lit;
    v.normal = r.normal;
    v.square = light.solidAngle > 0.0;
    vec3 side = normalize(cross(light.toLight, abs(light.toLight.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    v.extent = v.square ? mat2x3(lightTexel(light.row, 5).xyz, lightTexel(light.row, 6).xyz) / light.distance
                        : mat2x3(side, cross(side, light.toLight)) * (light.size / (light.maps == cascadeMaps ? 1.0 : light.distance));
#endif
    return v;
}

// settle returns the share of the light that nothing blocks.
float settle(Verdict v, Surface s) {
    if (!v.doubtful) return v.lit;
    // The rays start in the surface itself, which keeps edges in place, and ignore what they hit within its
    // rounding. Off the pixel's centre they may start just under a facet that bends up, so they ignore that too.
    float across = length(s.across), up = length(s.up);
    float bend = 0.12 * beamWidth * min(max(across, up), 4.0 * min(across, up));
    float near = (1e-5 * length(v.origin) + 2.0 * s.rounding + bend) / max(v.cosine, 0.02);
#ifdef SOFT
    // The part of the light that is under the horizon is left to the cosine of incidence.
    int beams = v.extent[0] == vec3(0.0) ? 1 : softBeams, i = 0;
    vec2 spoke = firstSpoke(), sum = vec2(0.0);
    do {
        float along = (float(i) + 0.5) / float(beams);
        vec2 at = v.square ? 2.0 * vec2(fract(0.618034 * float(i) + noise()), along) - 1.0 : spoke * sqrt(along);
        vec3 way = v.toLight + v.extent * at;
        Beam beam = Beam(v.origin, way, s.across * beamWidth, s.up * beamWidth, near, v.distance * (beams > 1 ? 0.999 : 1.0));
        sum += vec2(traceBeam(v.light, beam, v.lit), 1.0) * float(dot(way, v.normal) > 0.0);
        spoke = turnGolden(spoke);
    } while (++i < beams);
    return sum.x / max(sum.y, 1.0);
#else
    return traceBeam(v.light, Beam(v.origin, v.toLight, s.across * beamWidth, s.up * beamWidth, near, v.distance),
                     v.lit);
#endif
}

// A light that adds less than this share to a pixel changes it by a few levels at most, so the map will do.
const float faintShare = 0.04;

// addLightsExactly is addLights, but it runs through the lights until one is in doubt, and only then traces.
// A software driver pays for that code each time that it passes it, even with nothing to trace.
void addLightsExactly(inout vec3 color, int word, uint lights, Surface s) {
    do {
        Verdict v;
        vec3 added;
        do {
            Incoming light = incoming(32 * word + max(findLSB(lights), 0), s.position);
            v = askMap(light, s);
            added = lights != 0u ? reflected(s, light) * v.tint : vec3(0.0);
            v.doubtful = v.doubtful && any(greaterThan(added, faintShare * color));
            color += v.doubtful ? vec3(0.0) : added * v.lit;
            lights &= v.doubtful ? lights : lights - 1u;
        } while (!v.doubtful && lights != 0u);
        color += v.doubtful ? added * settle(v, s) : vec3(0.0);
        lights &= lights - 1u;
    } while (lights != 0u);
}
