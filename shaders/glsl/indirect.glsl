// The light that does not come straight from a sun or a lamp: the sky's, and with probes all that has bounced.
#include "sky.glsl"
#include "ssao.glsl"
#include "table.glsl"
#ifdef BOUNCED
#include "probes.glsl"
#endif

// specularOcclusion is how much of a glossy lobe is open, given the ambient occlusion. The narrower the lobe and the
// more it faces out, the less of it is blocked; this is the fit of Lagarde and de Rousiers (2014).
float specularOcclusion(vec3 normal, vec3 toEye, float roughness, float open) {
    float nv = abs(dot(normal, toEye));
    return clamp(pow(nv + open + 1e-4, exp2(-16.0 * roughness * roughness - 1.0)) - 1.0 + open, 0.0, 1.0);
}

// An Ambient is what falls on a surface's lobes.
struct Ambient {
    vec3 diffuse, specular, coat;
    float sky;      // the share of the sky's light that arrives
    float skyShown; // how much of the specular is the sky's own sharp image
};

#ifdef BOUNCED

// skyVisibility is the share of the sky's light in a direction that a probe sees.
float skyVisibility(vec4 probe, vec4 open) { return clamp(probe.a / max(open.a, 1e-20), 0.0, 1.0); }

// sharpened puts the sky's own image into the probes' blur. A narrow lobe sees either all sky or none, so the more of
// the sky there is round it, the likelier it is to see that alone. Under a roof it sees none.
vec3 sharpened(vec4 probe, vec4 open, vec3 image, float roughness, out float shown) {
    float seen = skyVisibility(probe, open);
    shown = mix(smoothstep(0.2, 0.6, seen), seen, roughness * roughness);
    vec3 rest = max(probe.rgb - min(shown, seen) * open.rgb, 0.0);
    return shown * image + rest * min((1.0 - shown) / max(1.0 - seen, 1e-3), 1.0);
}

// bakedOcclusion returns the part of an occlusion map that the probes do not have. They have all that is as broad as
// they are, but only where the sky reaches can that be told from the map's own numbers.
float bakedOcclusion(Surface s, float sky) {
#ifdef UV_Occlusion
    const float cellPixels = 6.0; // as a power of two
    float broad = mix(1.0, texture(uOcclusionMap, UV_Occlusion, cellPixels).r, uOcclusionStrength);
    return s.occlusion / max(max(broad, sky), 1e-3);
#else
    return 1.0;
#endif
}

Ambient findAmbient(Surface s) {
    vec3 reflection = dominantDirection(s.normal, s.toEye, s.roughness);
#if defined(GLOSSY) && !defined(SMOOTH)
    // Irradiance is nearly linear in direction, so one lookup between two broad lobes serves them both.
    vec3 normal = normalize(s.normal * (brightest(s.diffuse) + 1e-4) + reflection * brightest(s.specularAlbedo));
#else
    vec3 normal = s.normal;
#endif
    Irradiance found = lookUpProbes(s.position, s.plane, s.toEye, normal, reflection);
    vec4 open = openSky(normal);
    found.diffuse = vReceives > 0.0 ? found.diffuse + found.missing * open : open;
    Ambient a;
    a.sky = skyVisibility(found.diffuse, open);
    a.diffuse = found.diffuse.rgb;
#ifdef PANORAMA
    // A tile has few directions, so a panorama with a bright window in it needs its own finer map.
    a.diffuse = max(a.diffuse + a.sky * (skyIrradiance(normal) * uZenith.w - open.rgb), 0.0);
#endif
    float ao = min(ambientOcclusion(s), bakedOcclusion(s, a.sky));
    // What blocks the light also reflects some. It is taken to have this surface's colour, but to be no brighter than
    // the surfaces that the probes see.
    vec3 others = max(found.diffuse.rgb - a.sky * open.rgb, 0.0) / max(1.0 - a.sky, 0.05);
    vec3 blocker = min(min(s.diffuse, 0.95), others / max(a.diffuse, 1e-20));
    a.diffuse *= ao / max(1.0 - blocker * (1.0 - ao), 1e-3);
    a.sky *= ao;
    a.specular = a.coat = a.diffuse;
    a.skyShown = 0.0;
#ifdef GLOSSY
#ifdef SMOOTH
    open = openSky(reflection);
    found.specular = vReceives > 0.0 ? found.specular + found.missing * open : open;
#else
    found.specular = found.diffuse;
#endif
#ifdef COAT
    a.coat = sharpened(found.specular, open, skyPrefiltered(s.coatNormal, s.toEye, s.coatRoughness) * uZenith.w,
                       s.coatRoughness, a.skyShown) * specularOcclusion(s.coatNormal, s.toEye, s.coatRoughness, ao);
#endif
    a.specular = sharpened(found.specular, open, skyPrefiltered(s.normal, s.toEye, s.roughness) * uZenith.w,
                           s.roughness, a.skyShown) * specularOcclusion(s.normal, s.toEye, s.roughness, ao);
#endif
    return a;
}

#else

Ambient findAmbient(Surface s) {
    // An occlusion map and SSAO measure the same thing, so the darker counts and not their product.
    float ssao = ambientOcclusion(s), open = min(ssao, s.occlusion);
    vec3 average = skyIrradiance(s.normal) * (open * uZenith.w);
    Ambient a = Ambient(average, average, average, ssao, 1.0);
    float share = uZenith.w * open / max(ssao, 1e-6);
#ifdef GLOSSY
    a.specular = skyPrefiltered(s.normal, s.toEye, s.roughness) * share *
                 specularOcclusion(s.normal, s.toEye, s.roughness, ssao);
#endif
#ifdef COAT
    a.coat = skyPrefiltered(s.coatNormal, s.toEye, s.coatRoughness) * share *
             specularOcclusion(s.coatNormal, s.toEye, s.coatRoughness, ssao);
#endif
    return a;
}

#endif

// indirect returns what a surface reflects of that.
vec3 indirect(Surface s) {
    Ambient a = findAmbient(s);
    vec3 light = s.diffuse * a.diffuse + s.specularAlbedo * a.specular;
#ifdef SHEEN
    light += s.sheen * s.sheenAlbedo * a.diffuse;
#endif
#ifdef COAT
    light += s.coatAlbedo * a.coat;
#endif
    return light;
}
