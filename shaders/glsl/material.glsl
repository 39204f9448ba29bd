// A material's numbers, and how its maps lie on the mesh.

// The renderer defines a name for each number in here, such as uBaseColor and uRoughness.
// They are listed in render/internal/program/material.go. For each map it defines a name such as
// TEXEL_BaseColor, which is white if the material lacks that map, and otherwise UV_BaseColor too.
uniform vec4 uMaterial[MATERIAL_VECTORS];

MAP_SAMPLERS

in vec4 vUV; // both sets
in vec4 vColor;

// mapUV applies the two rows of a map's transform. The first also says which set the map is on.
vec2 mapUV(vec4 u, vec4 v) {
    vec3 uv = vec3(u.w > 0.0 ? vUV.zw : vUV.xy, 1.0);
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

#ifdef PACKED
uniform sampler2DArray uPackedMaps;

// packedTexel reads a map that shares its texture with others. Their sampler repeats, so it does the other wrap modes
// itself. wraps is U's scene.Wrap plus four times V's.
vec4 packedTexel(vec2 uv, float wraps, float layer) {
    ivec2 mode = ivec2(int(wraps) & 3, int(wraps) >> 2);
    vec2 margin = 0.5 / vec2(textureSize(uPackedMaps, 0).xy);
    vec2 inside = clamp(mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(mode, ivec2(2))), margin, 1.0 - margin);
    return textureGrad(uPackedMaps, vec3(mix(inside, uv, equal(mode, ivec2(0))), layer), dFdx(uv), dFdy(uv));
}
#endif

#ifdef CUSTOM_SURFACE
#include "custom.glsl"

in vec3 vWorld, vLocal, vWorldNormal;

MaterialSurface custom;
bool customized = false;

// customize runs a material's shader. A pass that knows more of the pixel than a map does calls it first.
void customize(vec3 normal, vec3 toEye, vec2 screen, float exposure) {
    vec4 color = uBaseColor * vColor * TEXEL_BaseColor, texel = TEXEL_MetallicRoughness;
    custom = MaterialSurface(vWorld, vLocal, vUV.xy, toEye, screen, exposure, normal, color.rgb,
                             uEmissive * TEXEL_Emissive.rgb, uOpaque > 0.0 ? 1.0 : color.a,
                             uMetallic * texel.b, uRoughness * texel.g, uUnlit > 0.0);
    USER(setSurface)(custom);
    customized = true;
}

vec4 baseColor() {
    vec3 normal = vWorldNormal * inversesqrt(max(dot(vWorldNormal, vWorldNormal), 1e-30));
    if (!customized) customize(normal, vec3(0.0), vec2(0.0), 1.0);
    return vec4(custom.color, custom.alpha);
}

bool solid(vec2 offset) {
    float alpha = baseColor().a;
    return alpha + dot(offset, vec2(dFdx(alpha), dFdy(alpha))) >= max(uCutoff, 0.5 * uOpaque);
}
#else
vec4 baseColor() { return uBaseColor * vColor * TEXEL_BaseColor; }

// solid reports whether the material is there, at an offset in pixels from this one's centre. It reads the
// full-size image, as a ray would. A mipmap would average thin wires to below the cutoff, and lose them.
bool solid(vec2 offset) {
    float alpha = uBaseColor.a * (vColor.a + dot(offset, vec2(dFdx(vColor.a), dFdy(vColor.a))));
#ifdef TEXTURED
    vec2 uv = UV_BaseColor;
    alpha *= textureLod(uBaseColorMap, uv + dFdx(uv) * offset.x + dFdy(uv) * offset.y, 0.0).a;
#endif
    return alpha >= uCutoff;
}
#endif
