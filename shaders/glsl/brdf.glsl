// How a surface reflects: glTF's metallic-roughness model and its layers, with no light lost or gained.
// internal/pathtracer and internal/pbr have a twin of each function.
#include "sky.glsl"
#include "surface.glsl"

// The distributions D here leave out their factor of 1 / π, which brdfCosine applies once.

// D_GGX is the Trowbridge-Reitz distribution of microfacet normals (Walter and others, 2007), as a numerator and a
// denominator. a2 is the square of its alpha.
vec2 D_GGX(float nh, float a2) {
    float root = max(nh * nh * (a2 - 1.0) + 1.0, a2);
    return vec2(a2, root * root);
}

// V_SmithGGX is the height-correlated masking-shadowing term over 4 nl nv (Heitz, 2014), in the same form.
vec2 V_SmithGGX(float nl, float nv, float a2) {
    return vec2(0.5, nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl));
}

// schlickWeight is how far the Fresnel term F has risen from F0 towards F90 (Schlick, 1994).
float schlickWeight(float vh) {
    float edge = 1.0 - clamp(vh, 0.0, 1.0);
    return edge * edge * edge * edge * edge;
}

// specularBRDF is the Cook-Torrance microfacet BRDF less its Fresnel term: D times V, in one division.
float specularBRDF(vec3 normal, vec3 toEye, vec3 toLight, vec3 halfway, float roughness, float variance) {
    float nl = max(dot(normal, toLight), 0.0), nv = abs(dot(normal, toEye)) + 1e-4, nh = dot(normal, halfway);
    float alpha = roughness * roughness, a2 = min(alpha * alpha + variance, 1.0);
    vec2 product = D_GGX(nh, a2) * V_SmithGGX(nl, nv, a2);
    return product.x / product.y;
}

// sheenBRDF is the "Charlie" distribution (Estevez and Kulla, 2017), with the visibility of Neubelt and Pettineo (2013).
float sheenBRDF(float nl, float nv, float nh, float roughness) {
    float power = 1.0 / (roughness * roughness);
    return (2.0 + power) * pow(max(1.0 - nh * nh, 1e-6), 0.5 * power) / (8.0 * (nl + nv - nl * nv));
}

// brdfCosine returns the BRDF of all the layers, times the cosine of the light's incidence.
vec3 brdfCosine(Surface s, vec3 toLight) {
    vec3 halfway = normalize(toLight + s.toEye);
    float nl = max(dot(s.normal, toLight), 0.0), schlick = schlickWeight(dot(s.toEye, halfway));
    vec3 light = s.diffuse + mix(s.f0, vec3(s.f90), schlick) *
                                 specularBRDF(s.normal, s.toEye, toLight, halfway, s.roughness, s.curvature);
#ifdef SHEEN
    light += s.sheen * sheenBRDF(nl, abs(dot(s.normal, s.toEye)) + 1e-4, dot(s.normal, halfway), s.sheenRoughness);
#endif
    light *= nl;
#ifdef COAT
    light += s.coat * mix(dielectricF0, 1.0, schlick) * max(dot(s.coatNormal, toLight), 0.0) *
             specularBRDF(s.coatNormal, s.toEye, toLight, halfway, s.coatRoughness, s.curvature);
#endif
    return light * (s.hazeTransmittance / pi);
}
