// Shares out the light that falls on a surface among its layers: coat, sheen, gloss, and then diffuse or glass.
// Each gets what those above it leave, so a white material returns all of it. weigh in internal/pathtracer is its twin.

// How much of an even light each lobe reflects. internal/pbr has the layout.
uniform sampler2DRect uAlbedos;

const float leastRoughness = 0.06, plainHeadOn = 0.04;

vec3 albedos(vec3 normal, vec3 toEye, float roughness) {
    return texture(uAlbedos, vec2(sqrt(abs(dot(normal, toEye))), roughness) * 31.0 + 0.5).xyz;
}

float brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }

// widened returns a roughness with a variance added to the square of its GGX alpha, which is its own square.
float widened(float roughness, float variance) {
    float alpha = max(roughness * abs(roughness), 0.0);
    return clamp(sqrt(sqrt(alpha * alpha + variance)), leastRoughness, 1.0);
}

// weigh takes the variances of the normals within the pixel: the surface's and the coat's.
void weigh(inout Surface s, vec2 variances) {
    vec4 texel = TEXEL_MetallicRoughness;
    float metallic = uMetallic * texel.b, roughness = uRoughness * texel.g;
    s.roughness = widened(1.0 - (1.0 - roughness) * TEXEL_Glossiness.a, variances.x);
#ifdef LAYERED
    float strength = uSpecular * TEXEL_Specular.a;
    vec3 headOn = min(uHeadOn * TEXEL_SpecularColor.rgb, 1.0) * strength;
#else
    const float strength = 1.0;
    const vec3 headOn = vec3(plainHeadOn);
#endif
    // The gloss lobe counts one bounce among the facets, and misses the light that takes more. That light is given
    // back, tinted twice, through the reflectance head on.
    vec2 gloss = albedos(s.normal, s.toEye, s.roughness).xy;
    float missed = max(1.0 - gloss.x - gloss.y, 0.0) / gloss.x;
    vec3 plastic = headOn + headOn * headOn * missed, metal = s.color.rgb + s.color.rgb * s.color.rgb * missed;
    s.headOn = mix(plastic, metal, metallic);
    s.grazing = mix(strength, 1.0, metallic);
    s.diffuse = s.color.rgb * ((1.0 - metallic) * max(1.0 - brightest(plastic) * gloss.x - strength * gloss.y, 0.0));

    float left = 1.0;
#ifdef COAT
    s.coat = uCoat * TEXEL_Coat.r;
    s.coatRoughness = widened(uCoatRoughness * TEXEL_CoatRoughness.g, variances.y);
    s.coatAlbedo = s.coat * dot(albedos(s.coatNormal, s.toEye, s.coatRoughness).xy, vec2(plainHeadOn, 1.0));
    left -= s.coatAlbedo;
    s.emissive *= left;
#endif
#ifdef SHEEN
    s.sheenRoughness = clamp(uSheenRoughness * TEXEL_SheenRoughness.a, leastRoughness, 1.0);
    s.sheenAlbedo = albedos(s.normal, s.toEye, s.sheenRoughness).z;
    s.sheen = uSheenColor * TEXEL_SheenColor.rgb * (left / max(s.sheenAlbedo, 1.0));
    left = max(left - brightest(s.sheen) * s.sheenAlbedo, 0.0);
#endif
    s.headOn *= left;
    s.grazing *= left;
    s.diffuse *= left;
    s.mirrored = s.headOn * gloss.x + s.grazing * gloss.y;
#ifdef GLASS
    s.through = s.diffuse * (uTransmission * TEXEL_Transmission.r);
    s.diffuse -= s.through;
#endif
}
