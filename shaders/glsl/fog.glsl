// Fog whose density falls with height. internal/pathtracer/fog.go has a twin of each function.
#include "frame.glsl"

float fogDensity(float y) { return exp(min(uFog.x - y * uFog.y, 30.0)); }

// opticalDepth integrates the density along a ray from a height, which rises so much for each metre.
float opticalDepth(float y, float rise, float metres) {
    float fall = max(rise * uFog.y * metres, -40.0);
    return fogDensity(y) * metres * (abs(fall) > 0.01 ? (1.0 - exp(-fall)) / fall : 1.0 - 0.5 * fall);
}

// metresTo is its inverse.
float metresTo(float y, float rise, float depth) {
    float even = depth / fogDensity(y), fall = min(rise * uFog.y * even, 0.999999);
    return even * (abs(fall) > 0.01 ? -log(1.0 - fall) / fall : 1.0 + 0.5 * fall);
}

float henyeyGreenstein(float cosine) {
    float g = uFog.z, square = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) * inversesqrt(square) / (4.0 * 3.14159265 * square);
}
