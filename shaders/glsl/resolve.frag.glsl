// Turns the linear target into the picture. Samples are averaged after tone mapping. Before it, one very bright
// sample would make its whole pixel white, and edges beside lights would be steps.
#include "tonemap.glsl"

out vec4 fragment;

#ifdef MULTISAMPLED
uniform sampler2DMS uTarget;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < MULTISAMPLED; i++) sum += toDisplay(texelFetch(uTarget, ivec2(gl_FragCoord.xy), i));
    fragment = vec4(sum / float(MULTISAMPLED), 1.0);
}
#else
uniform sampler2DRect uTarget;

void main() { fragment = vec4(toDisplay(texture(uTarget, gl_FragCoord.xy)), 1.0); }
#endif
