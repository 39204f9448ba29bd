// How a surface reflects: glTF's metallic-roughness model and its layers, with no light lost or gained.
// internal/pathtracer and internal/pbr have a twin of each function.
#include "sky.glsl"
#include "surface.glsl"

// These lobes are all times π.

// GGX gives the share of microfacets that face halfway, and Smith's height-correlated term those of them that
// are neither shaded nor hidden.
float glossLobe(vec3 normal, vec3 toEye, vec3 toLight, vec3 halfway, float roughness, float variance) {
    float nl = max(dot(normal, toLight), 0.0), nv = abs(dot(normal, toEye)) + 1e-4, nh = dot(normal, halfway);
    float alpha = roughness * roughness, a2 = min(alpha * alpha + variance, 1.0);
    float lobe = max(nh * nh * (a2 - 1.0) + 1.0, a2);
    float masking = nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl);
    return 0.5 * a2 / (lobe * lobe * masking);
}

float sheenLobe(float nl, float nv, float nh, float roughness) {
    float power = 1.0 / (roughness * roughness);
    return (2.0 + power) * pow(max(1.0 - nh * nh, 1e-6), 0.5 * power) / (8.0 * (nl + nv - nl * nv));
}

// reflected returns the share of a light that reaches the eye, with the cosine of its incidence.
vec3 reflected(Surface s, vec3 toLight) {
    vec3 halfway = normalize(toLight + s.toEye);
    float nl = max(dot(s.normal, toLight), 0.0), edge = 1.0 - clamp(dot(s.toEye, halfway), 0.0, 1.0);
    float graze = edge * edge * edge * edge * edge; // Schlick's term
    vec3 light = s.diffuse + mix(s.headOn, vec3(s.grazing), graze) *
                                 glossLobe(s.normal, s.toEye, toLight, halfway, s.roughness, s.curvature);
#ifdef SHEEN
    light += s.sheen * sheenLobe(nl, abs(dot(s.normal, s.toEye)) + 1e-4, dot(s.normal, halfway), s.sheenRoughness);
#endif
    light *= nl;
#ifdef COAT
    light += s.coat * mix(plainHeadOn, 1.0, graze) * max(dot(s.coatNormal, toLight), 0.0) *
             glossLobe(s.coatNormal, s.toEye, toLight, halfway, s.coatRoughness, s.curvature);
#endif
    return light * (s.clearness / pi);
}

// mirroredSky is the sky's light in a glossy lobe, of which a share is open. The narrower the lobe and the more it
// faces out, the less of it is blocked; the fit is Lagarde and de Rousiers's.
vec3 mirroredSky(vec3 normal, vec3 toEye, float roughness, float open) {
    float nv = abs(dot(normal, toEye));
    return skyGloss(normal, toEye, roughness) *
           clamp(pow(nv + open + 1e-4, exp2(-16.0 * roughness * roughness - 1.0)) - 1.0 + open, 0.0, 1.0);
}

// ambient is the sky's light, where a share of the sky is open.
vec3 ambient(Surface s, float open) {
    vec3 average = skyAverage(s.normal) * open;
#ifdef MIRRORS
    vec3 light = s.diffuse * average + s.mirrored * mirroredSky(s.normal, s.toEye, s.roughness, open);
#else
    vec3 light = (s.diffuse + s.mirrored) * average;
#endif
#ifdef SHEEN
    light += s.sheen * s.sheenAlbedo * average;
#endif
#ifdef COAT
    light += s.coatAlbedo * mirroredSky(s.coatNormal, s.toEye, s.coatRoughness, open);
#endif
    return light * (uZenith.w * s.occlusion);
}
