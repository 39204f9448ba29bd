// A material's numbers, and how its maps lie on the mesh.

// The renderer defines a name for each number in here, such as uBaseColor and uRoughness.
// They are listed in render/internal/program/material.go.
uniform vec4 uMaterial[MATERIAL_VECTORS];

uniform sampler2D uBaseColorMap, uMetallicRoughnessMap, uNormalMap, uOcclusionMap, uEmissiveMap;

in vec4 vUV; // both sets
in vec4 vColor;

// mapUV returns the coordinates for map 0 to 4, in the order of the samplers above.
vec2 mapUV(int map) {
    vec4 u = uMaterial[FIRST_MAP_VECTOR + 2 * map], v = uMaterial[FIRST_MAP_VECTOR + 2 * map + 1];
    vec3 uv = vec3(u.w > 0.0 ? vUV.zw : vUV.xy, 1.0);
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

vec4 baseColor() {
#ifdef TEXTURED
    return uBaseColor * vColor * texture(uBaseColorMap, mapUV(0));
#else
    return uBaseColor * vColor;
#endif
}

// solid reports whether the material is there, at an offset in pixels from this one's centre. It reads the
// full-size image, as a ray would. A mipmap would average thin wires to below the cutoff, and lose them.
bool solid(vec2 offset) {
    float alpha = uBaseColor.a * (vColor.a + dot(offset, vec2(dFdx(vColor.a), dFdy(vColor.a))));
#ifdef TEXTURED
    vec2 uv = mapUV(0);
    alpha *= textureLod(uBaseColorMap, uv + dFdx(uv) * offset.x + dFdy(uv) * offset.y, 0.0).a;
#endif
    return alpha >= uCutoff;
}
