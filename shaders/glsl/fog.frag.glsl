// Lays the fog over the picture: the light that it scatters, and in alpha the share that it lets through.
#include "fogray.glsl"

uniform sampler2DRect uScattered;

out vec4 fragment;

void main() {
    FogRay r = fogRay(gl_FragCoord.xy);
    vec2 at = gl_FragCoord.xy / pictureSize() * 2.0 * uPrepassScale.zw - 0.5;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 texel = floor(at) + vec2(i & 1, i >> 1), near = 1.001 - abs(at - texel);
        vec4 found = texture(uScattered, texel + 0.5);
        sum += vec4(found.rgb, 1.0) * near.x * near.y * alikeInFog(r.metres, found.a);
    }
    fragment = vec4(min(sum.rgb / sum.a * uFogAlbedo.rgb * uExposure.x, uExposure.y), transmittance(r, r.metres));
}
