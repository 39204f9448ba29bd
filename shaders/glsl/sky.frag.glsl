// Fills the background.
#include "sky.glsl"

in vec2 vScreen;
out vec4 fragment;

void main() {
    vec3 direction = normalize(uForward.xyz + (uRight.xyz * vScreen.x + uUp.xyz * vScreen.y) * uForward.w);
    // Noise of under one level hides the bands in a slow gradient.
    fragment = vec4(encodeSRGB(toneMap(skyColor(direction))) + (noise() - 0.5) * (0.99 / 255.0), 1.0);
}
