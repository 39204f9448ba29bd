#include "logdepth.glsl"

in vec4 vColor;
out vec4 fragment;

void main() {
#ifdef LINEAR
    fragment = vec4(pow(vColor.rgb, vec3(2.2)), vColor.a); // as an unlit colour
#else
    fragment = vColor;
#endif
    writeDepth();
}
