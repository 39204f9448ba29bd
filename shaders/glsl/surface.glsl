// Works out what is at a pixel, before any light falls on it.
#include "frame.glsl"
#include "material.glsl"

in vec3 vPosition;
centroid in vec3 vInside; // the same, but never beyond the triangle's edge under MSAA
in vec4 vNormal;
in float vRemote;
flat in float vReceives;
flat in float vLevelError; // how far its level of detail may be from the true surface
#if defined(UV_Normal) || defined(UV_CoatNormal)
#define BUMPY
in vec4 vTangent;
#endif

struct Surface {
    vec3 position;
    float rounding;  // how far from the triangle float32 may have put that
    vec3 plane;      // the triangle's own normal, on the camera's side
    vec3 smoothed;   // the normal that the vertices give
    vec3 normal;     // and with the normal map
    float bulge;     // how far the curved surface that the triangle stands for lies above it
    vec3 toEye;
    vec3 across, up; // the steps along the triangle to the next pixels
    vec4 color;
    vec3 emissive;
    float unlit;     // 1 or 0
    float roughness, occlusion;
    float curvature; // the variance of its normals within the pixel, which widens the highlights of lights
    // These are what layers.glsl gives each lobe.
    vec3 diffuse;
    vec3 f0;     // the gloss's reflectance
    float f90;       // and that at a graze
    vec3 specularAlbedo; // what the gloss makes of an even light
#ifdef SHEEN
    vec3 sheen;
    float sheenRoughness, sheenAlbedo;
#endif
#ifdef COAT
    vec3 coatNormal;
    float coat, coatRoughness, coatAlbedo;
#endif
#ifdef GLASS
    vec3 transmittance;
#endif
    float hazeTransmittance; // the share of its light that gets through the haze
};

#include "layers.glsl"

#ifdef BUMPY
// applyNormalMap applies a normal map. Its alpha is the spread of the bumps that the mipmap has averaged away, as a GGX alpha.
vec3 applyNormalMap(vec3 normal, float side, vec4 texel, float scale, inout float variance) {
    vec3 tangent = vTangent.xyz, bitangent = cross(normal, tangent) * vTangent.w, n = texel.xyz * 2.0 - 1.0;
    if (scale == 0.0 || !(dot(bitangent, bitangent) > 0.0)) return normal * side;
    variance += texel.a * texel.a * scale * scale;
    return normalize((normalize(tangent) * n.x + normalize(bitangent) * n.y) * scale + normal * n.z) * side;
}
#endif

// slide returns the step along the triangle from vPosition to where the pixel's own ray meets it. Clipping a vast
// triangle leaves its plane right, but slides its points within that by enough to move an edge.
vec3 slide(Surface s) {
    vec2 screen = 2.0 * gl_FragCoord.xy * uBinScale.xy / vec2(binCounts.xy) - 1.0;
    vec3 ray = uForward.xyz + uRight.xyz * screen.x + uUp.xyz * screen.y;
    vec3 slip = ray * (dot(s.plane, vPosition) / dot(s.plane, ray)) - vPosition;
    return uForward.w > 0.0 && length(slip) < 16.0 * s.rounding ? slip : vec3(0.0);
}

vec3 toEye(vec3 position) { return uForward.w > 0.0 ? -normalize(position) : -uForward.xyz; }

// curvatureVariance returns what to add to the square of GGX's alpha, for the normals that a curved surface has within
// one pixel. Without it a small highlight flickers (Tokuyoshi and Kaplanyan, 2019).
float curvatureVariance(vec3 normal) {
    const float pixelVariance = 0.15915, most = 0.18;
    vec3 across = dFdx(normal), up = dFdy(normal);
    return min(2.0 * pixelVariance * (dot(across, across) + dot(up, up)), most);
}

Surface findSurface() {
    Surface s;
    float side = gl_FrontFacing ? 1.0 : -1.0;
    s.toEye = toEye(vInside);
#ifdef NO_AREA
    // A line or a point has no plane of its own, and no side but that of its normal.
    s.across = s.up = vec3(0.0);
    s.plane = dot(vNormal.xyz, vNormal.xyz) > 1e-6 ? normalize(vNormal.xyz) : s.toEye;
    s.position = vInside;
#else
    s.across = dFdx(vPosition);
    s.up = dFdy(vPosition);
    s.plane = normalize(cross(normalize(s.across), normalize(s.up)));
    // llvmpipe's centroid can lie off the triangle's plane, where the surface would shade itself.
    s.position = vInside - s.plane * dot(s.plane, vInside - vPosition);
#endif
    // A position is only as precise as the corners that it is mixed from, which on a vast ground are far off.
    s.rounding = 2e-6 * length(s.position) + 1.5e-7 * vRemote;
    s.position += slide(s);
    vec3 front = dot(vNormal.xyz, vNormal.xyz) > 1e-6 ? normalize(vNormal.xyz) : s.plane * side;
    s.normal = s.smoothed = front * side;
    // This is the mean height of the corners' tangent planes over the point, by the corners' weights.
    s.bulge = max((vNormal.w - dot(vNormal.xyz, vPosition)) * side, 0.0);
    vec2 variances = vec2(0.0); // of the bumps of the surface and of its coat
#ifdef UV_Normal
    s.normal = applyNormalMap(front, side, TEXEL_Normal, uNormalScale, variances.x);
#endif
#ifdef CUSTOM_SURFACE
    vec2 screen = gl_FragCoord.xy * uBinScale.xy / vec2(binCounts.xy);
    customize(s.normal, s.toEye, vec2(screen.x, 1.0 - screen.y), uExposure.x);
    s.normal = normalize(custom.normal);
    s.emissive = custom.emissive;
    s.unlit = float(custom.unlit);
#else
    s.emissive = uEmissive * TEXEL_Emissive.rgb;
    s.unlit = uUnlit;
#endif
    s.color = baseColor();
#ifdef NO_AREA
    if (dot(vNormal.xyz, vNormal.xyz) <= 1e-6) {
        s.color.rgb += s.emissive;
        s.unlit = 1.0;
    }
#endif
    s.occlusion = mix(1.0, TEXEL_Occlusion.r, uOcclusionStrength);
    s.hazeTransmittance = 1.0;
#if defined(GLOSSY) && !defined(NO_AREA)
    s.curvature = curvatureVariance(front);
#else
    s.curvature = 0.0;
#endif
#if defined(COAT) && defined(UV_CoatNormal)
    s.coatNormal = applyNormalMap(front, side, TEXEL_CoatNormal, uCoatNormalScale, variances.y);
#elif defined(COAT)
    s.coatNormal = s.smoothed;
#endif
    setLobes(s, variances);
    return s;
}
