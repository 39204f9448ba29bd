// What the GLSL of a full-screen pass is given. It defines
//
//     vec4 shadePixel(vec2 pixel)
//
// which returns a colour, and in alpha how much of the picture that covers. Pixels count from the bottom left, and
// their centres are at halves. Only the inputs that the code names are prepared.
#include "frame.glsl"
#include "srgb.glsl"

uniform sampler2D uColor;
uniform sampler2DRect uGBufferDepth, uGBufferNormal, uGBufferID;
uniform vec3 uOrigin;
uniform vec2 uSize;  // of the picture, in pixels
uniform float uTime; // seconds

// colorAt is linear light after exposure, or sRGB after tone mapping.
vec3 colorAt(vec2 pixel) { return textureLod(uColor, pixel / uSize, 0.0).rgb; }

// These are of the nearest surface that blocks light. On the sky the depth and the normal are 0, and the id is -1.
float depthAt(vec2 pixel) { return texture(uGBufferDepth, pixel).r; } // metres along the camera's axis
vec3 normalAt(vec2 pixel) { return texture(uGBufferNormal, pixel).rgb; }
int idAt(vec2 pixel) { return int(texture(uGBufferID, pixel).r) - 1; }

vec3 positionAt(vec2 pixel) {
    vec2 screen = 2.0 * pixel / uSize - 1.0;
    float depth = depthAt(pixel);
    return uOrigin + uForward.xyz * depth + (uRight.xyz * screen.x + uUp.xyz * screen.y) * mix(1.0, depth, uForward.w);
}

#include "user"

out vec4 fragment;

void main() {
    fragment = USER(shadePixel)(gl_FragCoord.xy);
    fragment.a = clamp(fragment.a, 0.0, 1.0);
}
