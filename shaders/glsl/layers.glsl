// Shares out the light that falls on a surface among its layers: coat, sheen, gloss, and then diffuse or glass.
// Each gets what those above it leave, so a white material returns all of it. setLobes in internal/pathtracer is its twin.

#include "constants.glsl"

const float minRoughness = 0.06, dielectricF0 = 0.04;


float brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }

// widened returns a roughness with a variance added to the square of its GGX alpha, which is its own square.
float widened(float roughness, float variance) {
    float alpha = max(roughness * abs(roughness), 0.0);
    return clamp(sqrt(sqrt(alpha * alpha + variance)), minRoughness, 1.0);
}

// setLobes takes the variances of the normals within the pixel: the surface's and the coat's.
void setLobes(inout Surface s, vec2 variances) {
#ifdef CUSTOM_SURFACE
    float metallic = clamp(custom.metallic, 0.0, 1.0), roughness = clamp(custom.roughness, 0.0, 1.0);
#else
    vec4 texel = TEXEL_MetallicRoughness;
    float metallic = uMetallic * texel.b, roughness = uRoughness * texel.g;
#endif
    s.roughness = widened(1.0 - (1.0 - roughness) * TEXEL_Glossiness.a, variances.x);
#ifdef LAYERED
    float strength = uSpecular * TEXEL_Specular.a;
    vec3 f0 = min(uF0 * TEXEL_SpecularColor.rgb, 1.0) * strength;
#else
    const float strength = 1.0;
    const vec3 f0 = vec3(dielectricF0);
#endif
    // The gloss lobe counts one bounce among the facets, and misses the light that takes more. That light is given
    // back, tinted twice, through the reflectance head on.
    vec2 gloss = lookUpDFG(s.normal, s.toEye, s.roughness).xy;
    float missed = max(1.0 - gloss.x - gloss.y, 0.0) / gloss.x;
    vec3 plastic = f0 + f0 * f0 * missed, metal = s.color.rgb + s.color.rgb * s.color.rgb * missed;
    s.f0 = mix(plastic, metal, metallic);
    s.f90 = mix(strength, 1.0, metallic);
    s.diffuse = s.color.rgb * ((1.0 - metallic) * max(1.0 - brightest(plastic) * gloss.x - strength * gloss.y, 0.0));

    float left = 1.0;
#ifdef COAT
    s.coat = uCoat * TEXEL_Coat.r;
    s.coatRoughness = widened(uCoatRoughness * TEXEL_CoatRoughness.g, variances.y);
    s.coatAlbedo = s.coat * dot(lookUpDFG(s.coatNormal, s.toEye, s.coatRoughness).xy, vec2(dielectricF0, 1.0));
    left -= s.coatAlbedo;
    s.emissive *= left;
#endif
#ifdef SHEEN
    s.sheenRoughness = clamp(uSheenRoughness * TEXEL_SheenRoughness.a, minRoughness, 1.0);
    s.sheenAlbedo = lookUpDFG(s.normal, s.toEye, s.sheenRoughness).z;
    s.sheen = uSheenColor * TEXEL_SheenColor.rgb * (left / max(s.sheenAlbedo, 1.0));
    left = max(left - brightest(s.sheen) * s.sheenAlbedo, 0.0);
#endif
    s.f0 *= left;
    s.f90 *= left;
    s.diffuse *= left;
    s.specularAlbedo = s.f0 * gloss.x + s.f90 * gloss.y;
#ifdef GLASS
    s.transmittance = s.diffuse * (uTransmission * TEXEL_Transmission.r);
    s.diffuse -= s.transmittance;
#endif
}

// withAlbedos works out again what each lobe makes of an even light. Soft shadows leave a GPU no registers to keep that.
Surface withAlbedos(Surface s) {
#ifdef SOFT
    s.specularAlbedo = mat2x3(s.f0, vec3(s.f90)) * lookUpDFG(s.normal, s.toEye, s.roughness).xy;
#ifdef COAT
    s.coatAlbedo = s.coat * dot(lookUpDFG(s.coatNormal, s.toEye, s.coatRoughness).xy, vec2(dielectricF0, 1.0));
#endif
#ifdef SHEEN
    s.sheenAlbedo = lookUpDFG(s.normal, s.toEye, s.sheenRoughness).z;
#endif
#endif
    return s;
}
