// Averages the openness over four texels along one axis, within each surface.
#include "relief.glsl"

uniform vec4 uTile; // the axis

out vec2 openness;

void main() {
    vec2 own = texture(uOpenness, gl_FragCoord.xy).rg, sum = vec2(own.r, 1.0);
    vec3 center = pointAt(gl_FragCoord.xy, own.g), normal = facingAt(gl_FragCoord.xy);
    // The two ends are the same cell of the pattern, so each counts half.
    for (int i = 0; i < 4; i++) {
        int steps = i < 2 ? i - 2 : i - 1;
        vec2 texel = gl_FragCoord.xy + uTile.xy * float(steps), other = texture(uOpenness, texel).rg;
        sum += vec2(other.r, 1.0) * alike(pointAt(texel, other.g), center, normal) / float(abs(steps));
    }
    openness = vec2(own.g > 0.0 ? sum.x / sum.y : 1.0, own.g);
}
