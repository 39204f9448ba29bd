// The exact filter. The map decides where all its texels agree, and rays decide the rest.
#include "shadow.glsl"
#include "trace.glsl"

#ifdef VIEW_SHADOW
const float beamWidth = 0.0; // a mask has one sample to a pixel, so its four rays are the same
#else
const float beamWidth = 1.0;
#endif

const int softBeams = 96; // to a light that has a size

// A Verdict is what a map says of a light.
struct Verdict {
    float lit;
    bool doubtful;
    vec3 tint;
};

Verdict askMap(Incoming light, Surface s) {
    // Where a texel is this many pixels wide, a whole caster could hide between two.
    const float coarsePixels = 3.0;
    Receiver r = receiver(light, s);
    int slot = chooseMap(light, s.position).slot;
    ShadowLookup lookup = lookUp(light, slot, r);
    bool faces = dot(r.normal, light.toLight) > edgeOn;
    if (shadowless(light)) return Verdict(1.0, false, vec3(1.0));
    if (!faces || !covers(lookup)) return Verdict(float(faces || light.solidAngle > 0.0), false, vec3(1.0));
    bool coarse = coarsePixels * min(length(s.across), length(s.up)) * min(lookup.density.x, lookup.density.y) < 1.0;
    if (beamWidth > 0.0 && !r.curved && behindWall(light, lookup, s)) return Verdict(0.0, false, vec3(1.0));

    // The votes must span the rays, in a pixel that is wider than a texel.
    vec2 pixel = max(abs(lookup.shift * s.across), abs(lookup.shift * s.up));
    ivec2 apart = ivec2(clamp(ceil(0.35 * beamWidth * pixel), 1.0, 64.0));
    apart += ivec2(equal(apart % 3, ivec2(0))); // in step with the marks in a cut-out, they could all miss them
    Votes votes = countVotes(lookup, vec2(apart));
    bool doubtful = coarse || votes.other || votes.shaded > 0.0 && votes.lit + votes.inPlane > 0.0;
    float lit = shareLit(votes);
#ifdef SOFT
    // A penumbra is in doubt, with a margin since the map only guesses its width.
    float radius = findPenumbra(lookup);
    doubtful = discTaps(lookup, min(1.6 * radius + 1.0, lookup.border) * float(radius > 0.0)) > 0.0 || doubtful;
#endif
    // A pixel that has no sample is run only for its neighbours' derivatives.
    return Verdict(lit, doubtful && gl_SampleMaskIn[0] != 0, tintAt(light, slot, lookup));
}

// settle returns the share of a light that nothing blocks.
float settle(Incoming light, Surface s, float mapped) {
    Receiver r = receiver(light, s);
    vec3 origin = r.position + r.normal * r.raised;
    // The rays start in the surface itself, which keeps edges in place, and ignore what they hit within its
    // rounding. Off the pixel's centre they may start just under a facet that bends up, so they ignore that too.
    float across = length(s.across), up = length(s.up);
    float bend = 0.12 * beamWidth * min(max(across, up), 4.0 * min(across, up));
    float near = (1e-5 * length(origin) + 2.0 * s.rounding + bend) / max(dot(r.normal, light.toLight), 0.02);
    Beam beam = Beam(origin, light.toLight, s.across * beamWidth, s.up * beamWidth, near, light.distance);
#ifdef SOFT
    bool square = light.solidAngle > 0.0;
    vec3 side = normalize(cross(light.toLight, abs(light.toLight.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    // These are the half axes of the light, as seen from a unit of distance.
    mat2x3 extent = square ? mat2x3(lightTexel(light.row, 5).xyz, lightTexel(light.row, 6).xyz) / light.distance
                           : mat2x3(side, cross(side, light.toLight)) * (light.size / (light.maps == cascadeMaps ? 1.0 : light.distance));
    // The part of the light that is under the horizon is left to the cosine of incidence.
    int beams = extent[0] == vec3(0.0) ? 1 : softBeams, i = 0;
    vec2 spoke = firstSpoke(), sum = vec2(0.0);
    beam.far *= beams > 1 ? 0.999 : 1.0;
    do {
        float along = (float(i) + 0.5) / float(beams);
        vec2 at = square ? 2.0 * vec2(fract(0.618034 * float(i) + noise()), along) - 1.0 : spoke * sqrt(along);
        beam.direction = light.toLight + extent * at;
        sum += vec2(traceBeam(light.number, beam, mapped), 1.0) * float(dot(beam.direction, r.normal) > 0.0);
        spoke = turnGolden(spoke);
    } while (++i < beams);
    return sum.x / max(sum.y, 1.0);
#else
    return traceBeam(light.number, beam, mapped);
#endif
}

float exactVisibility(Incoming light, Surface s) {
    Verdict v = askMap(light, s);
    return v.doubtful ? settle(light, s, v.lit) : v.lit;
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
            s.toEye = toEye(s.position);
            Incoming light = incoming(32 * word + max(findLSB(lights), 0), s.position);
            added = lights != 0u ? reflected(s, light) : vec3(0.0);
            v = askMap(light, s);
            added *= v.tint;
            v.doubtful = v.doubtful && any(greaterThan(added, faintShare * color));
            color += v.doubtful ? vec3(0.0) : added * v.lit;
            lights &= v.doubtful ? lights : lights - 1u;
        } while (!v.doubtful && lights != 0u);
        if (v.doubtful) color += added * settle(incoming(32 * word + findLSB(lights), s.position), s, v.lit);
        lights &= lights - 1u;
    } while (lights != 0u);
}
