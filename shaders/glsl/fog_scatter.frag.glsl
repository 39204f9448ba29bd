// Adds up the light that the fog scatters once towards the camera, at the size of the prepass. Each texel of a 4 x 4 block
// takes other steps along its ray, and the next pass averages them, so there are no bands.
#include "fogray.glsl"
#include "maps.glsl"

out vec4 scattered; // and the ray's length

const int sunSteps = 24, lampSteps = 12;

// arriving returns what a light gives a point of the fog, and that sends along a ray.
vec3 arriving(int row, FogRay r, float metres) {
    vec3 position = r.origin + r.direction * metres;
    Incoming light = incoming(row, position);
    int slot = chooseMap(light, position).slot;
    ShadowLookup s = lookUp(light, slot, Receiver(position, light.toLight, 0.0, 0.0, false));
    vec3 lit = light.maps != noMaps && covers(s) ? shadowTap(s, s.texel) * tintAt(light, slot, s) : vec3(1.0);
    return light.color * lit * henyeyGreenstein(dot(light.toLight, r.direction));
}

// integrate steps evenly in transmittance for a sun. For a lamp it steps evenly in the angle from it, which takes out
// the inverse square (Kulla and Fajardo, 2012).
vec3 integrate(int row, FogRay r, float jitter) {
    vec4 place = lightTexel(row, 0);
    bool sun = place.w < 0.0;
    float nearest = dot(place.xyz - r.origin, r.direction);
    float gap = max(distance(place.xyz, r.origin + r.direction * nearest), 1e-4);
    float chord = sqrt(max(1.0 / abs(place.w) - gap * gap, 0.0));
    vec2 angles = atan((clamp(nearest + vec2(-chord, chord), 0.0, r.metres) - nearest) / gap);
    // Past the last map nothing shades a sun.
    float beyond = transmittance(r, min(r.metres, uLogDepth.w * r.perDepth));
    vec3 sum = sun ? (beyond - transmittance(r, r.metres)) * lightTexel(row, 2).rgb * henyeyGreenstein(dot(place.xyz, r.direction))
                   : vec3(0.0);
    int steps = sun ? sunSteps : angles.y > angles.x ? lampSteps : 1, i = 0;
    do {
        float u = (float(i) + jitter) / float(steps), past = gap * tan(mix(angles.x, angles.y, u));
        float metres = sun ? metresTo(r.origin.y, r.direction.y, -log(1.0 - u * (1.0 - beyond))) : nearest + past;
        float weight = sun ? 1.0 - beyond
                           : (angles.y - angles.x) * (gap + past * past / gap) *
                                 fogDensity(r.origin.y + r.direction.y * metres) * transmittance(r, metres);
        sum += weight > 0.0 ? arriving(row, r, metres) * (weight / float(steps)) : vec3(0.0);
    } while (++i < steps);
    return sum;
}

void main() {
    vec2 pixel = gl_FragCoord.xy * pictureSize() / (2.0 * uPrepassScale.zw);
    FogRay r = fogRay(pixel);
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float jitter = (float((7 * (4 * cell.y + cell.x) + 3) & 15) + 0.5) / 16.0;
    int bins = findBins(pixel, vec3(0.0));
    scattered = vec4(0.0, 0.0, 0.0, r.metres);
#ifndef INDIRECT_ONLY
    for (int word = 0; word < uBinLayout.y - uCounts.w; word++) {
        for (uint lights = onScreen(bins, word); lights != 0u; lights &= lights - 1u) {
            scattered.rgb += integrate(32 * word + findLSB(lights), r, jitter);
        }
    }
#endif
}
