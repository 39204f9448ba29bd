// The relief is a small picture of the opaque surfaces, which ambient shadows are found from.
#include "frame.glsl"

uniform sampler2DRect uRelief;    // depths; that of a surface which does not cast is negative, and the sky's is 0
uniform sampler2DRect uFacing;    // the normals of their triangles, in the camera's frame, from 0 to 1
uniform sampler2DRect uOpenness;  // the share of the sky that each sees, and its depth; or at first, as girth.frag.glsl says

// The camera's frame has X to the right, Y up and Z away. pointAt returns what lies at a place in the relief.
vec3 pointAt(vec2 texel, float depth) {
    return vec3((texel - uReliefScale.zw) * uReliefScale.xy * mix(1.0, depth, uForward.w), depth);
}

// texelAt returns the metres that a texel spans at a depth.
float texelAt(float depth) { return uReliefScale.y * mix(1.0, depth, uForward.w); }

// reachAt returns how far off things block the sky. A fixed reach is cut to twice the height of the view.
float reachAt(float depth) {
    float halfHeight = uReliefScale.w * texelAt(depth);
    return uFilm.w > 0.0 ? min(uFilm.w, 4.0 * halfHeight) : REACH_SHARE * halfHeight;
}

vec3 facingAt(vec2 texel) { return normalize(texture(uFacing, texel).xyz - 0.5); }

vec3 inCameraFrame(vec3 v) { return vec3(dot(v, normalize(uRight.xyz)), dot(v, normalize(uUp.xyz)), dot(v, uForward.xyz)); }

// alike is 1 for a point of the relief that lies in the plane of a surface, and falls to 0 a texel off it.
float alike(vec3 point, vec3 surface, vec3 normal) {
    float off = dot(point - surface, normal) / texelAt(surface.z);
    return max(1.0 - off * off, 0.0);
}
