// Averages the scattered light over four texels along one axis, among rays of about one length.
#include "fogray.glsl"

uniform sampler2DRect uScattered;
uniform vec2 uBlurAxis;

out vec4 scattered;

void main() {
    vec4 own = texture(uScattered, gl_FragCoord.xy), sum = vec4(own.rgb, 1.0);
    // The two ends are the same cell of the pattern, so each counts half.
    for (int i = 0; i < 4; i++) {
        int steps = i < 2 ? i - 2 : i - 1;
        vec4 other = texture(uScattered, gl_FragCoord.xy + uBlurAxis * float(steps));
        sum += vec4(other.rgb, 1.0) * alikeInFog(own.a, other.a) / float(abs(steps));
    }
    scattered = vec4(sum.rgb / sum.a, own.a);
}
