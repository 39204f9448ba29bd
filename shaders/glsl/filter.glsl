// The built-in shadow filters. Each returns the share of the light that arrives. A technique takes this file's place.

float smoothTaps(ShadowLookup s) { return shareLit(countVotes(s, vec2(1.0))); }

#if defined(FILTER_HARD)

float shadowFilter(ShadowLookup s) { return shadowTap(s, s.texel); }

#elif defined(FILTER_PCSS)

// Percentage-closer soft shadows (Fernando, 2005): find how far off the casters are, and
// filter as widely as their penumbra.
const int searchTaps = 32, filterTaps = 48;

vec2 turnGolden(vec2 v) { return mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * v; }

float shadowFilter(ShadowLookup s) {
    float density = max(s.density.x, s.density.y), angle = 2.0 * pi * noise();
    vec2 squash = s.density / density, spoke = vec2(cos(angle), sin(angle));

    // The taps spiral outwards geometrically, to find thin casters nearby as well as far
    // ones. A caster counts only if its penumbra would reach about this far.
    float radius = 0.7, growth = pow(s.border / radius, 1.0 / float(searchTaps)), sum = 0.0, count = 0.0;
    for (int i = 0; i < searchTaps; i++, radius *= growth, spoke = turnGolden(spoke)) {
        vec2 at = s.texel + spoke * squash * radius;
        float stored = shadowTexel(s, at), penumbra = shadowPenumbra(s, stored) * density;
        if (stored < shadowLimit(s, at) && radius < 1.5 * penumbra + 1.5) {
            sum += min(penumbra, s.border);
            count++;
        }
    }
    radius = sum / max(count, 1.0);
    float sharp = smoothTaps(s), soft = 0.0;
    if (radius < 1.0) return sharp;
    for (int i = 0; i < filterTaps; i++, spoke = turnGolden(spoke)) {
        soft += shadowTap(s, s.texel + spoke * squash * radius * sqrt((float(i) + 0.5) / float(filterTaps)));
    }
    return mix(sharp, soft / float(filterTaps), min(radius - 1.0, 1.0));
}

#else

float shadowFilter(ShadowLookup s) { return smoothTaps(s); }

#endif
