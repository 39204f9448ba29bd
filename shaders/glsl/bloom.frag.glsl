// Resamples one level of the bloom to the size of another, with a tent filter. pbr.Bloom is its twin.
uniform sampler2D uColor;
uniform sampler2DRect uLevel;
uniform vec2 uSource; // 1 for the picture and 0 for a level, and a weight

in vec2 vScreen;
out vec4 fragment;

void main() {
    vec2 size = uSource.x > 0.0 ? vec2(textureSize(uColor, 0)) : vec2(textureSize(uLevel));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 at = (0.5 + 0.5 * vScreen) * size + 1.5 * vec2(i & 1, i >> 1) - 0.75;
        sum += uSource.x > 0.0 ? textureLod(uColor, at / size, 0.0).rgb : texture(uLevel, at).rgb;
    }
    fragment = vec4(sum * (uSource.y / 4.0), 0.0);
}
