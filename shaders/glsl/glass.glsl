// What shows through glass that bends or blurs it.
#include "surface.glsl"

uniform sampler2D uColor; // all that lies behind it, with mipmaps
flat in float vScale;

// refracted follows the ray through the glass's thickness, and looks at where it leaves from the camera.
vec4 refracted(Surface s) {
    float thickness = uThickness * TEXEL_Thickness.g * vScale;
    vec3 exit = s.position + refract(-s.toEye, faceforward(s.normal, -s.toEye, s.normal), uEta) * thickness;
    float depth = uForward.w > 0.0 ? max(dot(exit, uForward.xyz), 1e-9) : 1.0;
    vec2 screen = vec2(dot(exit, uRight.xyz) / dot(uRight, uRight), dot(exit, uUp.xyz) / dot(uUp, uUp)) / depth;
    // A facet that leans by alpha turns the ray by about this angle. It is counted in pixels as for a camera of 53°.
    float spread = (s.roughness * s.roughness - minRoughness * minRoughness) * (1.0 - uEta);
    vec2 size = vec2(textureSize(uColor, 0));
    float level = log2(max(spread * size.y, 1.0));
    // Four taps hide the square cells of a mipmap.
    vec2 at = screen * 0.5 + 0.5, apart = 0.5 * (exp2(level) - 1.0) / size;
    vec4 light = textureLod(uColor, at + apart, level) + textureLod(uColor, at - apart, level) +
                 textureLod(uColor, at + apart * vec2(1.0, -1.0), level) +
                 textureLod(uColor, at - apart * vec2(1.0, -1.0), level);
    return 0.25 * light * vec4(exp(-uAbsorption * thickness), 1.0);
}
