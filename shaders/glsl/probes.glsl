// Looks up the irradiance probes round a point. internal/probes makes them, and its table.go has the layout.
#include "sky.glsl"
#include "table.glsl"

uniform sampler2DRect uProbes;      // a tile of 7 x 7 for each: the mean radiance by normal, and the sky's part of it
uniform usampler2DRect uProbeTable; // the cells, and then each probe's planes

// What the probes give for a surface's normal, and for its reflection if it is smooth.
struct Irradiance {
    vec4 diffuse, specular;
    float missing; // the share that no cell was ready to give
};

// A tile is unfolded as an octahedron. The place is rounded, so that adding the tile's own is exact wherever that lies.
vec2 inTile(vec3 direction) { return 0.5 + round(6.0 * 256.0 * octahedral(direction)) / 256.0; }
vec4 probeTexel(uint slot, vec2 at) { return texture(uProbes, vec2(ivec2(slot & 63u, slot >> 6)) * 7.0 + at); }

// openSky is what a probe would hold if there were nothing but the sky.
vec4 openSky(vec3 direction) { return probeTexel(1u, inTile(direction)); }

uvec4 tableTexel(uint index) { return fetch(uProbeTable, vec2(ivec2(index & 255u, index >> 8))); }

// findCell returns the slots of a cell's probes, and how far it has faded in. That is 0 if there is no such cell.
float findCell(ivec3 cell, int level, out uvec4 slots) {
    uvec4 key = uvec4(cell, level);
    uint h = key.x * 0x9e3779b1u + key.y * 0x85ebca77u + key.z * 0xc2b2ae3du + key.w * 0x27d4eb2fu + uProbeHash.y;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 13) * 0x297a2d39u;
    h ^= h >> 16;
    const uvec4 keyBits = uvec4(~0u, ~0u, ~0u, 255u);
    uint place = 2u * (h & uProbeHash.x);
    place = (tableTexel(place) & keyBits) == key ? place : 2u * (h >> 16 & uProbeHash.x);
    uvec4 found = tableTexel(place);
    slots = tableTexel(place + 1u);
    return (found & keyBits) == key ? float(found.w >> 8) / 255.0 : 0.0;
}

// probeWeight is 1 for a point that is in front of all a probe's planes, and all but 0 for one behind any. The little
// that is left lets the least hidden probe serve a point that none sees.
//
// A table's plane runs on past the table, and would draw a line on the wall beyond. So the weight fades well before a
// plane, as seen from a point that is raised clear of its own surface. The second result is the weight without that fade.
vec2 probeWeight(uint slot, vec3 fromCorner, vec3 normal) {
    const float sharp = 0.04, soft = 0.5; // cells
    uvec4 bytes = tableTexel(2u * uProbeHash.x + 2u + slot);
    ivec4 q = ivec4(bytes);
    mat3x4 normals = mat3x4(vec4(q << 24 >> 24), vec4(q << 16 >> 24), vec4(q << 8 >> 24)); // a plane to a row, in 127ths
    vec4 own = normals * fromCorner + vec4(q >> 24), raised = own + normals * (normal * soft);
    float least = min(min(own.x, own.y), min(own.z, own.w)) / 127.0, tail = clamp(1.0 + least, 0.01, 1.0);
    float fade = clamp(min(min(raised.x, raised.y), min(raised.z, raised.w)) / (127.0 * soft), 0.03, 1.0);
    float seen = clamp(least / sharp - 0.1, 0.0, 1.0);
    return vec2(seen * fade + 1e-7 * tail * tail * tail * tail, seen);
}

// lookUpProbes interpolates between the probes that see a point, and fades from one level into the next.
//
// In the tip of a corner, none of a cell's probes may be in the room. The line to the eye always is, so the lookup then
// moves along that. A cell that is not ready yet leaves its share to the next level, and at last to the open sky.
Irradiance lookUpProbes(vec3 position, vec3 plane, vec3 toEye, vec3 normal, vec3 reflection) {
    const float enough = 0.04, stride = 0.55; // of the weights, and in cells
    float exact = probeLevel(position);
    int level = int(exact), last = min(level + 3, 23);
    float share = 1.0 - fract(exact), later = 1.0 - share, detour = 0.0, total = 0.0;
    vec2 diffuseAt = inTile(normal), specularAt = inTile(reflection);
    Irradiance sum = Irradiance(vec4(0.0), vec4(0.0), 0.0);
    do {
        vec4 grid = uProbeLevels[level];
        vec3 at = position * grid.w + grid.xyz + toEye * detour, lifted = at + 0.1 * plane, cell = floor(lifted);
        vec3 across = lifted - cell, tested = at - cell + 0.03 * plane + 0.12 * toEye;
        uvec4 slots;
        float fade = findCell(ivec3(cell), level, slots);
        vec2 weights = vec2(0.0);
        Irradiance found = Irradiance(vec4(0.0), vec4(0.0), 0.0);
        for (int i = 0; i < 8; i++) {
            vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2), near = mix(1.0 - across, across, corner);
            uint slot = slots[i >> 1] >> (i & 1) * 16 & 0xffffu;
            vec2 weight = near.x * near.y * near.z * probeWeight(slot, tested - corner, plane);
            weights += weight;
            found.diffuse += weight.x * probeTexel(slot, diffuseAt);
#ifdef SMOOTH
            found.specular += weight.x * probeTexel(slot, specularAt);
#endif
        }
        float taken = clamp(weights.y / enough, 1e-6, 1.0), scale = share * fade * taken / max(weights.x, 1e-30);
        sum = Irradiance(sum.diffuse + found.diffuse * scale, sum.specular + found.specular * scale, 0.0);
        total += weights.x * scale;
        later += detour > 0.0 ? 0.0 : share * (1.0 - fade);
        share *= fade * (1.0 - taken);
        bool onward = share == 0.0 || detour > stride;
        share = onward ? later : share;
        later = onward ? 0.0 : later;
        detour = onward ? 0.0 : detour + stride;
        level += int(onward);
    } while (share > 0.0 && level <= last);
    total = max(total + share, 1e-30);
    return Irradiance(sum.diffuse / total, sum.specular / total, share / total);
}
