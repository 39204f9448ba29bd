// The built-in shadow filters. Each returns the share of the light that arrives. A technique takes this file's place.

float smoothTaps(ShadowLookup s) { return shareLit(countVotes(s, vec2(1.0))); }

#if defined(FILTER_HARD)

float shadowFilter(ShadowLookup s) { return shadowTap(s, s.texel); }

#elif defined(SOFT)

// Percentage-closer soft shadows (PCSS; Fernando, 2005): find how far off the casters are, and filter as widely as
// their penumbra. A light with no size takes no taps.
const int searchTaps = 32, filterTaps = 48;

vec2 turnGolden(vec2 v) { return mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * v; }

vec2 firstSpoke() {
    float angle = 2.0 * pi * noise();
    return vec2(cos(angle), sin(angle));
}

// findPenumbra returns its radius in texels, or 0 if no caster is near.
//
// The taps spiral outwards geometrically, to find thin casters nearby as well as far ones. A caster counts only if
// its penumbra would reach about this far.
float findPenumbra(ShadowLookup s) {
    float density = max(s.density.x, s.density.y), growth = pow(s.border / 0.7, 1.0 / float(searchTaps));
    float sum = 0.0, count = 0.0;
    vec2 squash = s.density / density, spoke = firstSpoke();
    for (float radius = 0.7; radius < s.border && s.lightSize > 0.0; radius *= growth, spoke = turnGolden(spoke)) {
        vec2 at = s.texel + spoke * squash * radius;
        float stored = shadowTexel(s, at), penumbra = shadowPenumbra(s, stored) * density;
        bool counts = stored < shadowLimit(s, at) && radius < 1.5 * penumbra + 1.5;
        sum += counts ? min(penumbra, s.border) : 0.0;
        count += float(counts);
    }
    return sum / max(count, 1.0);
}

// discTaps returns the share of a disc of texels that lets light through.
float discTaps(ShadowLookup s, float radius) {
    vec2 squash = s.density / max(s.density.x, s.density.y), spoke = firstSpoke();
    float sum = 0.0;
    for (int i = 0; i < filterTaps && radius >= 1.0; i++, spoke = turnGolden(spoke)) {
        sum += shadowTap(s, s.texel + spoke * squash * radius * sqrt((float(i) + 0.5) / float(filterTaps)));
    }
    return sum / float(filterTaps);
}

float shadowFilter(ShadowLookup s) {
    float radius = findPenumbra(s), soft = discTaps(s, radius);
    return mix(smoothTaps(s), soft, clamp(radius - 1.0, 0.0, 1.0));
}

#else

float shadowFilter(ShadowLookup s) { return smoothTaps(s); }

#endif
