// The exact filter. The map decides where all its texels agree, and rays decide the rest.
#include "shadow.glsl"
#include "trace.glsl"

#ifdef VIEW_SHADOW
const float beamWidth = 0.0; // a mask has one sample to a pixel, so its four rays are the same
#else
const float beamWidth = 1.0;
#endif

// A Verdict is what the map says of a light, and the rays to trace if that is in doubt.
struct Verdict {
    float lit;
    bool doubtful;
    uint light;
    vec3 origin, toLight;
    float cosine, distance;
};

Verdict askMap(Incoming light, Surface s) {
    // Where a texel is this many pixels wide, a whole caster could hide between two.
    const float coarsePixels = 3.0;
    Receiver r = receiver(light, s);
    Verdict v = Verdict(1.0, false, light.number, r.position + r.normal * r.raised, light.toLight,
                        dot(r.normal, light.toLight), light.distance);
    ShadowLookup lookup = lookUp(light, chooseMap(light, s.position).slot, r);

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
    return traceBeam(v.light, Beam(v.origin, v.toLight, s.across * beamWidth, s.up * beamWidth, near, v.distance),
                     v.lit);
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
            added = lights != 0u ? light.color * brdfCosine(s, light.toLight) : vec3(0.0);
            v = askMap(light, s);
            v.doubtful = v.doubtful && any(greaterThan(added, faintShare * color));
            color += v.doubtful ? vec3(0.0) : added * v.lit;
            lights &= v.doubtful ? lights : lights - 1u;
        } while (!v.doubtful && lights != 0u);
        color += v.doubtful ? added * settle(v, s) : vec3(0.0);
        lights &= lights - 1u;
    } while (lights != 0u);
}
