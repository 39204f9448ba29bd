// Copies the picture so far, for glass to bend and blur. What stands in front of the glass must not show in it, so that
// is painted over with the nearest of what lies behind.
uniform sampler2D uColor;
uniform sampler2DRect uDepth, uGlassDepth;

out vec4 fragment;

// The pixel beside such a thing may hold part of it too.
bool inFront(vec2 at) {
    float opaque = 1.0, glass = texture(uGlassDepth, at).r;
    for (int i = 0; i < 4; i++) opaque = min(opaque, texture(uDepth, at + 2.0 * vec2(i & 1, i >> 1) - 1.0).r);
    return glass < 1.0 && min(opaque, texture(uDepth, at).r) < glass;
}

void main() {
    vec2 size = vec2(textureSize(uColor, 0));
    vec4 sum = textureLod(uColor, gl_FragCoord.xy / size, 0.0) * 1e-6;
    float total = 1e-6, radius = inFront(gl_FragCoord.xy) ? 2.0 : size.y;
    for (; radius < size.y && total < 1.0; radius *= 1.5) {
        for (int i = 0; i < 4; i++) {
            vec2 at = clamp(gl_FragCoord.xy + floor(radius) * vec2(i < 2 ? 2 * i - 1 : 0, i < 2 ? 0 : 2 * i - 5), vec2(0.5), size - 0.5);
            float weight = float(!inFront(at));
            sum += textureLod(uColor, at / size, 0.0) * weight;
            total += weight;
        }
    }
    fragment = sum / total;
}
