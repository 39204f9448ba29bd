// Averages the ambient occlusion over four texels along one axis, within each surface.
#include "depthnormal.glsl"

uniform vec2 uBlurAxis;

out vec2 ambientOcclusion;

void main() {
    vec2 own = texture(uSSAO, gl_FragCoord.xy).rg, sum = vec2(own.r, 1.0);
    vec3 center = pointAt(gl_FragCoord.xy, own.g), normal = prepassNormal(gl_FragCoord.xy);
    // The two ends are the same cell of the pattern, so each counts half.
    for (int i = 0; i < 4; i++) {
        int steps = i < 2 ? i - 2 : i - 1;
        vec2 texel = gl_FragCoord.xy + uBlurAxis * float(steps), other = texture(uSSAO, texel).rg;
        sum += vec2(other.r, 1.0) * alike(pointAt(texel, other.g), center, normal) / float(abs(steps));
    }
    ambientOcclusion = vec2(own.g > 0.0 ? sum.x / sum.y : 1.0, own.g);
}
