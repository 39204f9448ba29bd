// Puts a vertex in the world: morph targets, then joints, then its instance's transform, then its material's shader.
// scene.Surfaces does all but the last on the CPU.
#include "table.glsl"
#ifdef TILED
#include "tiled.glsl"
#endif

layout(location = 0) in uvec2 aInstance; // its number and its data, as drawlist.Instance has them
layout(location = 1) in vec3 aPosition;
layout(location = 2) in vec3 aNormal;  // in 32767ths, or zero for none
layout(location = 3) in vec4 aTangent; // likewise
layout(location = 4) in vec4 aUV;
layout(location = 5) in vec4 aColor;
layout(location = 6) in uvec4 aJoints;
layout(location = 7) in vec4 aWeights;

uniform sampler2DRect uTransforms; // 256 matrices to a row, three texels each
uniform sampler2DRect uPalette;    // likewise
// One texel for each vertex says where its data starts, and how many morph targets move it. That data is three
// or five texels for each of those, with the target's number in the first, and then two for each further set of joints.
uniform sampler2DRect uExtras;
uniform ivec4 uExtraLayout;        // the mesh's first vertex, morph targets and further joint sets; texels to a target
uniform vec3 uOrigin;
uniform mat4 uClip;                // from world space less uOrigin

invariant gl_Position;

// The columns of the result are the rows of the transform: multiply with the vector on the left.
mat3x4 fetchMatrix(sampler2DRect matrices, uint index) {
    vec2 at = vec2(ivec2((index & 255u) * 3u, index >> 8));
    return mat3x4(fetch(matrices, at), fetch(matrices, at + vec2(1.0, 0.0)), fetch(matrices, at + vec2(2.0, 0.0)));
}

mat3x4 mixJoints(uint first, uvec4 joints, vec4 weights) {
    return fetchMatrix(uPalette, first + joints.x) * weights.x + fetchMatrix(uPalette, first + joints.y) * weights.y +
           fetchMatrix(uPalette, first + joints.z) * weights.z + fetchMatrix(uPalette, first + joints.w) * weights.w;
}

vec4 fetchExtra(int index) { return fetch(uExtras, vec2(index & 4095, index >> 12)); }

struct Vertex {
    vec3 position, normal, tangent;
    float handedness;
    vec4 uv, color;
    float swell; // how many times its volume has grown
};

// Normals go by the cofactors: the inverse transpose times the determinant, which needs no division. Only the
// determinant's sign must be taken out again.
void transform(inout Vertex v, mat3x4 m) {
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    float mirror = dot(cofactors[0], m[0].xyz) < 0.0 ? -1.0 : 1.0;
    v.position = vec4(v.position, 1.0) * m;
    v.normal = v.normal * cofactors * mirror;
    v.tangent = v.tangent * mat3(m);
    v.handedness *= mirror;
    v.swell *= abs(dot(cofactors[0], m[0].xyz));
}

#ifdef CUSTOM
#define VERTEX_STAGE
#include "custom.glsl"

uniform float uDisplacement;
out vec3 vWorld, vLocal, vWorldNormal;

// customize runs a material's shader on a vertex in model space, and returns how far that moves it. Nothing that it is
// given depends on the view, so the picture and the maps agree.
vec3 customize(inout Vertex v, mat3x4 world) {
    Vertex placed = v;
    transform(placed, world);
    placed.normal *= inversesqrt(max(dot(placed.normal, placed.normal), 1e-36));
    MaterialVertex moved = MaterialVertex(placed.position, placed.normal, v.uv.xy, v.color, aPosition,
                                          vec4(0.0, 0.0, 0.0, 1.0) * world);
#ifdef CUSTOM_VERTEX
    USER(moveVertex)(moved);
#endif
    vec3 offset = moved.position - placed.position;
    offset *= min(uDisplacement / max(length(offset), 1e-30), 1.0);
    vWorld = placed.position + offset;
    vLocal = aPosition;
    vWorldNormal = moved.normal;
    v.uv.xy = moved.uv;
    v.color = moved.color;
    return offset;
}
#endif

#ifdef CLIPPED
uniform vec4 uClipPlane; // in world space less uOrigin
out float gl_ClipDistance[1];
#endif

Vertex placeVertex() {
    Vertex v = Vertex(aPosition, aNormal / 32767.0, aTangent.xyz / 32767.0, aTangent.w / 32767.0, aUV, aColor, 1.0);
    uint first = aInstance.y >> 1 & 0x3fffffu;
#ifdef EXTRAS
    ivec3 entry = ivec3(fetchExtra(gl_VertexID - uExtraLayout.x));
    int extra = entry.y << 12 | entry.x;
    // The weights lie just before the matrices, twelve in the place of each.
    int weights = 3 * (int(first) - (uExtraLayout.y + 11) / 12);
    for (int i = 0; i < entry.z; i++, extra += uExtraLayout.w) {
        vec4 offset = fetchExtra(extra);
        int target = int(offset.w), texel = weights + target / 4;
        float weight = fetch(uPalette, vec2(texel % 768, texel / 768))[target % 4];
        v.position += weight * offset.xyz;
        v.normal += weight * fetchExtra(extra + 1).xyz;
        v.tangent += weight * fetchExtra(extra + 2).xyz;
        if (uExtraLayout.w > 3) {
            v.uv += weight * fetchExtra(extra + 3);
            v.color += weight * fetchExtra(extra + 4);
        }
    }
    v.tangent -= v.normal * (dot(v.normal, v.tangent) / max(dot(v.normal, v.normal), 1e-30));
    v.color = clamp(v.color, 0.0, 1.0);
#endif
#if defined(SKINNED)
    mat3x4 skin = mixJoints(first, aJoints, aWeights);
#ifdef EXTRAS
    for (int i = 0; i < uExtraLayout.z; i++, extra += 2) {
        skin += mixJoints(first, uvec4(fetchExtra(extra)), fetchExtra(extra + 1));
    }
#endif
    transform(v, skin);
#elif defined(POSED)
    transform(v, fetchMatrix(uPalette, first));
#endif
    // Subtracting the origin before multiplying keeps far-off scenes exact.
    mat3x4 world = fetchMatrix(uTransforms, aInstance.x);
#ifdef TILED
    vec3 origin = uTiles[4u * (aInstance.y >> 24)].xyz;
#else
    vec3 origin = uOrigin;
#endif
#ifdef CUSTOM
    vec3 offset = customize(v, world);
#endif
    world[0].w -= origin.x;
    world[1].w -= origin.y;
    world[2].w -= origin.z;
    transform(v, world);
#ifdef CUSTOM
    v.position += offset;
    v.normal = vWorldNormal;
#endif
#ifdef CLIPPED
    gl_ClipDistance[0] = dot(uClipPlane, vec4(v.position, 1.0));
#endif
#ifdef TILED
    gl_Position = uClip * inTile(aInstance.y >> 24, v.position);
#else
    gl_Position = uClip * vec4(v.position, 1.0);
#endif
    return v;
}
