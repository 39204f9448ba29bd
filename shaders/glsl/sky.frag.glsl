// Fills the background.
#include "tonemap.glsl"
#include "sky.glsl"

uniform sampler2D uPanorama; // its alpha multiplies its colour

in vec2 vScreen;
out vec4 fragment;

void main() {
    vec3 direction = normalize(uForward.xyz + (uRight.xyz * vScreen.x + uUp.xyz * vScreen.y) * uForward.w);
#ifdef PANORAMA_SHOWN
    vec3 d = inPanorama(direction);
    vec2 at = vec2(atan(d.z, d.x + 1e-20) / (2.0 * pi) + 0.5, atan(length(d.xz), d.y) / pi);
    vec4 texel = textureLod(uPanorama, at, 0.0);
    vec3 light = texel.rgb * texel.a * (uSkyTurn.z * uExposure.x);
#else
    vec3 light = plainSky(direction) * uExposure.x;
#endif
    // Noise of under one level hides the bands in a slow gradient. A level of sRGB is about twice the root of the light.
    fragment = toTarget(vec4(light + 2.0 * sqrt(light) * (noise() - 0.5) * uExposure.z, 0.0));
}
