// Lights the picture, or shows what goes into it.
#include "tonemap.glsl"
#include "logdepth.glsl"
#include "indirect.glsl"
#ifdef REFRACTS
#include "glass.glsl"
#endif
#include "shadow.glsl"
#ifdef FILTER_EXACT
#include "exact.glsl"
#define addLights addLightsExactly
#define visibility exactVisibility
#else

// addLights adds those of 32 lights whose bits are set. Where one map of a light fades into another, the light
// takes two turns. Then little of it must be kept while the filter runs, which is what limits a GPU's registers.
void addLights(inout vec3 color, int word, uint lights, Surface s) {
    bool second = false;
    do {
        s.toEye = toEye(s.position); // which is cheaper than keeping it
        Incoming light = incoming(32 * word + findLSB(lights), s.position);
        Choice choice = chooseMap(light, s.position);
        vec3 added = reflected(s, light) * (second ? choice.fade : 1.0 - choice.fade);
        int slot = second ? choice.next : choice.slot;
        second = !second && choice.fade > 0.0;
        lights &= second ? lights : lights - 1u;
        color += added * throughMap(light, s, slot);
    } while (lights != 0u);
}
#endif

layout(location = 0, index = 0) out vec4 fragment;
#if defined(SEE_THROUGH) && defined(VIEW_COLOR)
layout(location = 0, index = 1) out vec4 kept; // the share of what is behind it
#endif
#ifdef VIEW_ID
flat in float vID;
#endif

vec3 shade(inout Surface s) {
    float hazeTransmittance = exp(-uHorizon.w * length(s.position));
    vec3 color = s.unlit > 0.0 ? s.color.rgb : mix(hazeColor(-s.toEye), s.emissive, hazeTransmittance);
    s.hazeTransmittance = s.unlit > 0.0 ? 0.0 : hazeTransmittance;
#ifdef FILTER_EXACT
    color += indirect(s) * s.hazeTransmittance; // it traces only the lights that are not faint beside this
#endif
#ifndef INDIRECT_ONLY
    int summary = 0, bins = findBins(gl_FragCoord.xy, s.position);
    uint words = wordsIn(bins, 0);
    do {
        int word = 32 * summary + findLSB(words);
        uint lights = words != 0u ? reaching(bins, word, s.position, s.normal) : 0u;
        if (lights != 0u) addLights(color, word, lights, s);
        words &= words - 1u;
        if (words == 0u && ++summary < uCounts.x) words = wordsIn(bins, summary);
    } while (summary < uCounts.x);
#endif
#ifndef FILTER_EXACT
    // What only the lights need is done with by now, which leaves a GPU the registers to look up the probes.
    s.toEye = toEye(s.position);
    color += indirect(withAlbedos(s)) * s.hazeTransmittance;
#endif
    return color;
}

void paint(Surface s) {
#ifdef GLASS
    // Packed, these take two registers less while the lights are added, which is what keeps Intel's GPUs from spilling.
    uvec2 held = uvec2(packUnorm2x16(s.transmittance.rg), packUnorm2x16(vec2(s.transmittance.b, s.color.a)));
#endif
    vec4 light = vec4(shade(s) * uExposure.x, s.unlit);
#ifdef GLASS
    s.transmittance = vec3(unpackUnorm2x16(held.x), unpackUnorm2x16(held.y).x);
    s.color.a = unpackUnorm2x16(held.y).y;
#endif
#if defined(SEE_THROUGH) && defined(VIEW_COLOR)
    vec4 through = vec4(0.0);
#ifdef GLASS
    through = vec4(s.transmittance, brightest(s.transmittance)) * s.hazeTransmittance;
#endif
#ifdef REFRACTS
    light += through * refracted(s);
    through = vec4(0.0);
#endif
    float alpha = uBlended > 0.0 ? clamp(s.color.a, 0.0, 1.0) : 1.0;
    fragment = toTarget(light) * alpha;
    kept = mix(vec4(1.0), through, alpha);
#else
    fragment = toTarget(light);
#endif
}

vec3 explain(Surface s) {
    Incoming light = incoming(max(uCounts.y, 0), s.position);
    bool reaches = uCounts.y >= 0 && light.inRange;
    float lit = reaches && dot(s.plane, light.toLight) > edgeOn ? visibility(light, s) : 0.0;
#ifdef VIEW_SHADOW
    return vec3(lit);
#else
    const vec3 slotColors[7] = vec3[](vec3(0.95, 0.4, 0.35), vec3(0.45, 0.85, 0.4), vec3(0.4, 0.55, 1.0),
                                      vec3(0.95, 0.85, 0.35), vec3(0.8, 0.45, 0.95), vec3(0.35, 0.85, 0.9), vec3(1.0));
    Choice choice = chooseMap(light, s.position);
    vec3 tint = mix(slotColors[choice.slot], slotColors[choice.next], choice.fade);
#ifdef VIEW_DENSITY
    // Green is a texel to a pixel; red is four pixels to a texel, and blue the reverse.
    ShadowLookup lookup = lookUp(light, choice.slot, receiver(light, s));
    float pixel = min(length(dFdx(vPosition)), length(dFdy(vPosition)));
    vec2 texel = lookup.texel, density = lookup.density;
    float ratio = clamp(0.5 * log2(pixel * min(density.x, density.y)), -1.0, 1.0);
    tint = mix(slotColors[1], ratio < 0.0 ? slotColors[0] : slotColors[2], abs(ratio));
    tint *= 1.0 - 0.15 * mod(floor(texel.x / 16.0) + floor(texel.y / 16.0), 2.0);
#endif
    float brightness = 0.35 + 0.2 * abs(dot(s.normal, s.toEye)) + 0.45 * lit;
    return (reaches && light.maps != noMaps ? tint : vec3(0.5)) * brightness;
#endif
}

void main() {
    Surface s = findSurface();
#if defined(VIEW_SHADOW) || defined(VIEW_CASCADES) || defined(VIEW_DENSITY)
    fragment = vec4(explain(s), 1.0);
#elif defined(VIEW_AMBIENT)
    fragment = vec4(vec3(findAmbient(s).sky), 1.0);
#elif defined(VIEW_DEPTH)
    fragment = vec4(vec3(dot(s.position, uForward.xyz)), 1.0);
#elif defined(VIEW_NORMAL)
    fragment = vec4(s.normal, 1.0);
#elif defined(VIEW_ALBEDO)
    fragment = vec4(s.color.rgb, 1.0);
#elif defined(VIEW_ID)
    fragment = vec4(vec3(vID), 1.0);
#else
    paint(s);
#endif
    writeDepth();
#if defined(CUTOUT) && defined(MULTISAMPLED)
    // The usual four sample positions, in an order whose first two lie across from each other.
    ivec4 bits = ivec4(solid(vec2(-0.125, -0.375)), solid(vec2(0.125, 0.375)),
                       solid(vec2(0.375, -0.125)), solid(vec2(-0.375, 0.125))) * ivec4(1, 2, 4, 8);
    gl_SampleMask[0] = (bits.x | bits.y | bits.z | bits.w) * 0x11111111;
#elif defined(CUTOUT)
    if (!solid(vec2(0.0))) discard;
#endif
}
