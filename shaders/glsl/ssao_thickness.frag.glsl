// Guesses how thick each thing in the prepass is: about as thick as it is wide, the narrower way.
#include "depthnormal.glsl"

out vec2 depthThickness; // the prepass's depth, and the thickness in metres: negative for something that moves

const int rings = 3;
const float widest = 0.6, ratio = 4.0, slope = 1.5; // the widest ring in reaches, and from each ring to the next

// run returns how many texels a surface goes on for in one direction, before the prepass drops away behind it.
float run(vec2 way, float depth, float texel, float radius) {
    float found = 0.5, going = 1.0;
    for (int i = 0; i < rings; i++, radius *= ratio) {
        float other = abs(texture(uPrepassDepth, gl_FragCoord.xy + way * ceil(radius)).r);
        going *= other > 0.0 ? clamp(2.0 - (other - depth) / (slope * ceil(radius) * texel), 0.0, 1.0) : 0.0;
        found = mix(found, 2.0 * radius, going);
    }
    return found;
}

void main() {
    float signedDepth = texture(uPrepassDepth, gl_FragCoord.xy).r, depth = abs(signedDepth), texel = texelAt(depth);
    float radius = ssaoRadius(depth) / texel * widest / pow(ratio, float(rings - 1));
    float across = run(vec2(1.0, 0.0), depth, texel, radius) + run(vec2(-1.0, 0.0), depth, texel, radius);
    float up = run(vec2(0.0, 1.0), depth, texel, radius) + run(vec2(0.0, -1.0), depth, texel, radius);
    bool moves = texture(uPrepassNormal, gl_FragCoord.xy).a > 0.45;
    depthThickness = vec2(signedDepth, min(across, up) * texel * (moves ? -1.0 : 1.0));
}
