// glTF's metallic-roughness model. internal/raytrace has a twin of each function.
#include "sky.glsl"
#include "surface.glsl"

const float pi = 3.14159265;

// reflected returns the share of a light that reaches the eye, with the cosine of its incidence.
vec3 reflected(Surface s, vec3 toLight) {
    vec3 halfway = normalize(toLight + s.toEye);
    float nl = max(dot(s.normal, toLight), 0.0), nv = abs(dot(s.normal, s.toEye)) + 1e-4;
    float nh = dot(s.normal, halfway), edge = 1.0 - clamp(dot(s.toEye, halfway), 0.0, 1.0);
    float alpha = s.roughness * s.roughness, a2 = alpha * alpha;
    // GGX gives the share of microfacets that face halfway, and Smith's height-correlated term those of
    // them that are neither shaded nor hidden. A dielectric mirrors 4% head on, and all at a graze.
    float lobe = max(nh * nh * (a2 - 1.0) + 1.0, a2);
    float masking = nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl);
    float specular = 0.5 * a2 / (lobe * lobe * masking);
    float schlick = edge * edge * edge * edge * edge;
    vec3 dielectric = mix(s.color.rgb, vec3(specular), 0.04 + 0.96 * schlick);
    vec3 metal = mix(s.color.rgb, vec3(1.0), schlick) * specular;
    return mix(dielectric, metal, s.metallic) * (nl * s.clearness / pi);
}

// ambient is the sky's light. A rough surface mirrors its average, and gains less at a graze.
vec3 ambient(Surface s) {
    vec3 mirrored = reflect(-s.toEye, s.normal);
    vec3 gloss = mix(skyColor(mirrored), skyAverage(mirrored), s.roughness);
    float edge = 1.0 - abs(dot(s.normal, s.toEye)), polish = 1.0 - s.roughness;
    float schlick = edge * edge * edge * edge * edge;
    vec3 fresnel = mix(mix(vec3(0.04), s.color.rgb, s.metallic), vec3(1.0), schlick * polish * polish);
    vec3 diffuse = s.color.rgb * (0.96 * (1.0 - s.metallic)) * skyAverage(s.normal);
    return (diffuse + fresnel * gloss) * (uZenith.w * s.occlusion);
}
