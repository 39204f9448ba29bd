// A material's numbers, and how its maps lie on the mesh.

uniform vec4 uMaterial[14];
#define uBaseColor uMaterial[0]
#define uEmissive uMaterial[1].rgb
#define uUnlit uMaterial[1].a
#define uMetallic uMaterial[2].x
#define uRoughness uMaterial[2].y
#define uNormalScale uMaterial[2].z
#define uOcclusionStrength uMaterial[2].w
#define uCutoff uMaterial[3].x
#define uBlended uMaterial[3].y

uniform sampler2D uBaseColorMap, uMetallicRoughnessMap, uNormalMap, uOcclusionMap, uEmissiveMap;

in vec4 vUV; // both sets
in vec4 vColor;

// mapUV returns the coordinates for map 0 to 4, in the order of the samplers above.
vec2 mapUV(int map) {
    vec4 u = uMaterial[4 + 2 * map], v = uMaterial[5 + 2 * map];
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
