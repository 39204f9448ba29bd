// The depth-normal prepass is a small picture of the opaque surfaces, which SSAO is found from.
#include "frame.glsl"

uniform sampler2DRect uPrepassDepth; // depths; that of a surface which does not cast is negative, and the sky's is 0
// The normals of their triangles, in the camera's frame, from 0 to 1. Alpha is the sine of the angle to the smooth
// normal, and a half more for something that moves.
uniform sampler2DRect uPrepassNormal;
uniform sampler2DRect uSSAO; // the share of the sky that each sees, and its depth; or at first, its depth and thickness

// The camera's frame has X to the right, Y up and Z away. pointAt returns what lies at a place in the prepass.
vec3 pointAt(vec2 texel, float depth) {
    return vec3((texel - uPrepassScale.zw) * uPrepassScale.xy * mix(1.0, depth, uForward.w), depth);
}

// texelAt returns the metres that a texel spans at a depth.
float texelAt(float depth) { return uPrepassScale.y * mix(1.0, depth, uForward.w); }

// ssaoRadius returns how far off things block the sky. A fixed reach is cut to twice the height of the view.
float ssaoRadius(float depth) {
    float halfHeight = uPrepassScale.w * texelAt(depth);
    return uExposure.w > 0.0 ? min(uExposure.w, 4.0 * halfHeight) : SSAO_RADIUS_SHARE * halfHeight;
}

vec3 prepassNormal(vec2 texel) { return normalize(texture(uPrepassNormal, texel).xyz - 0.5); }

vec3 inCameraFrame(vec3 v) { return vec3(dot(v, normalize(uRight.xyz)), dot(v, normalize(uUp.xyz)), dot(v, uForward.xyz)); }

// alike is 1 for a point of the prepass that lies in the plane of a surface, and falls to 0 a texel off it.
float alike(vec3 point, vec3 surface, vec3 normal) {
    float off = dot(point - surface, normal) / texelAt(surface.z);
    return max(1.0 - off * off, 0.0);
}
