// Traces rays to a light through the trees that render/internal/exact lays out. Its layout.go describes the texels.
//
// Four rays, from four places in the pixel, go through the trees together. They cost little more than one,
// since they share every fetch, and they give an edge five shades in place of a hard step.
#include "lights.glsl"

uniform usampler2DRect uTrees;

const uint instanceTexels = 5u, untraced = 2u;

uvec4 treeTexel(uint index) { return fetch(uTrees, vec2(ivec2(index & 4095u, index >> 12))); }
vec4 treeFloats(uint index) { return uintBitsToFloat(treeTexel(index)); }

// A Beam is the rays. They start round origin, at up to 3/8 of across and of up from it, and meet at the light.
struct Beam {
    vec3 origin, direction, across, up;
    float near, far;
};

// Slabs say how far along a beam the planes of a tree's grid lie. A box is taken to be wider by the beam's width.
struct Slabs {
    vec3 low, high; // for the planes through the grid's corner
    vec3 perCell;
};

Slabs slabsOf(uint tree, Beam b) {
    vec4 grid = treeFloats(tree);
    vec3 width = 0.375 * (abs(b.across) + abs(b.up)) + 4e-7 * abs(b.origin), toCorner = grid.xyz - b.origin;
    float least = 1e-9 * length(b.direction);
    vec3 inverted = 1.0 / mix(b.direction, vec3(least), lessThan(abs(b.direction), vec3(least)));
    return Slabs((toCorner - width) * inverted, (toCorner + width) * inverted, grid.w * inverted);
}

// nextLeaf moves on to the contents of the next leaf that the beam may hit, and returns its count, or 0 at the end.
//
// Mesa 22's llvmpipe goes on computing a pixel that has left a loop, while its neighbours are still in
// it, and uses those values afterwards. So this stays on a leaf until the loop is over.
uint nextLeaf(inout uint at, uint end, Beam b, Slabs s) {
    uint count;
    do {
        uvec4 node = treeTexel(at);
        vec3 toLow = vec3(ivec3(node.xyz & 0xffffu)) * s.perCell + s.low;
        vec3 toHigh = vec3(ivec3(node.xyz >> 16)) * s.perCell + s.high;
        vec3 enter = min(toLow, toHigh), leave = max(toLow, toHigh);
        bool hit = at < end && max(max(enter.x, enter.y), max(enter.z, b.near)) <=
                               min(min(leave.x, leave.y), min(leave.z, b.far)) * (1.0 + 1e-6);
        count = hit ? node.w & 3u : 0u;
        at += count != 0u || at >= end ? 0u : hit ? 1u : node.w >> 2;
    } while (count == 0u && at < end);
    at += count != 0u ? 1u : 0u;
    return count;
}

#ifdef RAY_CUTOUTS
// wrapped follows scene.Wrap: 0 repeats, 1 clamps and 2 mirrors.
float wrapped(float texel, float size, uint mode) {
    float twice = texel - 2.0 * size * floor((texel + 0.5) / (2.0 * size));
    float repeated = twice < size ? twice : mode == 2u ? 2.0 * size - 1.0 - twice : twice - size;
    return clamp(mode == 1u ? texel : repeated, 0.0, size - 1.0);
}

// solidAt is solid in material.glsl, for the U, V and vertex alpha that a ray has hit.
bool solidAt(vec3 hit, uvec4 mesh, uvec4 material) {
    vec2 size = vec2(mesh.w & 0xffffu, mesh.w >> 16), at = hit.xy * size - 0.5;
    at = (material.z & 16u) != 0u ? floor(at + 0.5) : at;
    float alpha = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + vec2(i & 1, i >> 1), weight = 1.0 - abs(at - corner);
        uint index = uint(wrapped(corner.y, size.y, material.z >> 2 & 3u)) * uint(size.x) +
                     uint(wrapped(corner.x, size.x, material.z & 3u));
        uint four = treeTexel(mesh.z + (index >> 4))[index >> 2 & 3u];
        alpha += weight.x * weight.y * float(four >> (index & 3u) * 8u & 255u);
    }
    return (mesh.w == 0u ? 1.0 : alpha / 255.0) * hit.z * uintBitsToFloat(material.x) >= uintBitsToFloat(material.y);
}
#endif

// A Sight is the space in which a beam runs along Z, where Z is the distance along it.
struct Sight {
    mat3 axes;
    vec3 across, up;
};

Sight sightAlong(Beam b) {
    vec3 d = b.direction, side = normalize(abs(d.x) > abs(d.z) ? vec3(-d.y, d.x, 0.0) : vec3(0.0, -d.z, d.y));
    mat3 axes = mat3(side, normalize(cross(d, side)), d / dot(d, d));
    return Sight(axes, b.across * axes, b.up * axes);
}

// cornersAt returns the X, the Y and the Z of a triangle's corners, in a beam's sight.
mat3 cornersAt(uint at, Beam b, Sight s) {
    precise mat3 corners;
    for (int k = 0; k < 3; k++) corners[k] = (treeFloats(at + uint(k)).xyz - b.origin) * s.axes;
    return transpose(corners);
}

// barycentrics returns the weights of a triangle's corners, for the ray from a start. Their sum is not 1. If the ray
// passes through the triangle, none is negative.
//
// Seen along a ray, the weight of a corner is the area that the opposite edge makes with the ray. Two triangles
// work their shared edge out from the same numbers, so no ray slips between them (Woop, Benthin and Wald, 2013).
// That holds only if the compiler leaves the arithmetic as it is written.
vec3 barycentrics(vec3 start, mat3 corners, Beam b) {
    precise vec3 apart = 1.0 - corners[2] * (1.0 / b.far); // the rays close in on the light
    precise vec3 x = corners[0] - start.x * apart, y = corners[1] - start.y * apart;
    precise vec3 weights = x.zxy * y.yzx - y.zxy * x.yzx;
    return weights * sign(weights.x + weights.y + weights.z);
}

// startOf returns where one of the four rays starts. They lie on a rotated grid, as the samples of 4x MSAA do.
vec3 startOf(int ray, Sight s) {
    float first = (ray & 1) == 0 ? -0.125 : 0.375, second = (ray & 1) == 0 ? -0.375 : -0.125;
    return (s.across * first + s.up * second) * (ray < 2 ? 1.0 : -1.0);
}

float largest(vec3 v) { return max(abs(v.x), max(abs(v.y), abs(v.z))); }

// hitTriangle returns a bit for each ray that hits one.
uint hitTriangle(mat3 corners, Beam b, Sight s) {
    // Rounding in the weights moves the hit along the triangle. In a long, thin one that can be far enough for a
    // surface to shade itself.
    float doubt = 2.4e-7 * largest(corners[0]) * largest(corners[1]) * largest(corners[2]);
    uint hits = 0u;
    for (int ray = 0; ray < 4; ray++) {
        vec3 start = startOf(ray, s), weights = barycentrics(start, corners, b);
        float area = weights.x + weights.y + weights.z, along = dot(weights, corners[2]);
        bool hit = min(min(weights.x, weights.y), weights.z) >= 0.0 && along > (start.z + b.near) * area + doubt &&
                   along < b.far * area;
        hits = hit ? hits | 1u << ray : hits;
    }
    return hits;
}

// traceMesh clears the rays that the instance at a texel blocks.
void traceMesh(uint instance, Beam b, inout uint open) {
    mat3x4 rows = mat3x4(treeFloats(instance), treeFloats(instance + 1u), treeFloats(instance + 2u));
    mat3 inverted = mat3(rows);
    // Taking the position off before multiplying keeps a small instance exact.
    b = Beam((b.origin - vec3(rows[0].w, rows[1].w, rows[2].w)) * inverted, b.direction * inverted,
             b.across * inverted, b.up * inverted, b.near, b.far);
    Sight sight = sightAlong(b);
    uvec4 mesh = treeTexel(instance + 3u);
#ifdef RAY_CUTOUTS
    uint stride = treeTexel(instance + 4u).w;
#else
    const uint stride = 3u;
#endif
    Slabs slabs = slabsOf(mesh.x, b);
    uint at = mesh.x + 1u;
    do {
        uint left = nextLeaf(at, mesh.y, b, slabs);
        do {
            uint hits = hitTriangle(cornersAt(at, b, sight), b, sight) & (left > 0u ? open : 0u);
#ifdef RAY_CUTOUTS
            for (; stride > 3u && hits != 0u; hits &= hits - 1u) {
                int ray = findLSB(hits);
                vec3 weights = barycentrics(startOf(ray, sight), cornersAt(at, b, sight), b);
                vec3 hit = mat3(treeFloats(at + 3u).xyz, treeFloats(at + 4u).xyz, treeFloats(at + 5u).xyz) * weights;
                bool blocks = solidAt(hit / (weights.x + weights.y + weights.z), treeTexel(instance + 3u), treeTexel(instance + 4u));
                open &= ~(uint(blocks) << ray);
            }
#endif
            open &= ~hits;
            at += left > 0u ? stride : 0u;
            left -= min(left, 1u);
        } while (left > 0u);
    } while (at < mesh.y && open != 0u);
}

// traceBeam returns the share of the rays that reach a light. It stops at the first hits, and never
// gives up early, so the answer does not depend on the shape of the trees. If a character
// that was past the budget may be in the way, the map's answer stands for the rays that are left.
float traceBeam(uint light, Beam b, float mapped) {
    uvec2 tree = treeTexel(uint(uCounts.z) + light).xy;
    uint open = 15u; // a bit for each ray
    float most = 1.0;
    uint at = tree.x + 1u;
    do {
        uint count = nextLeaf(at, tree.y, b, slabsOf(tree.x, b));
        most = count == untraced ? mapped : most;
        if (count == 1u) traceMesh(at, b, open);
        at += count > 0u ? instanceTexels : 0u;
    } while (at < tree.y && open != 0u);
    return min(0.25 * float(bitCount(open)), most);
}
