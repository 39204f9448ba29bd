#include "logdepth.glsl"

in vec4 vColor;
out vec4 fragment;

void main() {
#ifdef LINEAR
    fragment = vec4(pow(vColor.rgb, vec3(2.2)), 1.0); // as an unlit colour
#else
    fragment = vec4(vColor.rgb, 1.0);
#endif
    writeDepth();
}
