// Looks up a surface's screen-space ambient occlusion (SSAO).
#include "depthnormal.glsl"
#include "surface.glsl"

// ambientOcclusion filters the four nearest texels of the prepass, by how near they are to the surface's plane too.
float ambientOcclusion(Surface s) {
#if defined(SSAO) && !defined(REFRACTS)
    vec2 at = gl_FragCoord.xy * uBinScale.xy / vec2(binCounts.xy) * 2.0 * uPrepassScale.zw - 0.5;
    vec2 corner = floor(at), sum = vec2(0.0);
    vec3 surface = inCameraFrame(s.position), normal = inCameraFrame(s.plane);
    for (int i = 0; i < 4; i++) {
        vec2 texel = corner + vec2(i & 1, i >> 1), near = 1.02 - abs(at - texel);
        vec2 found = texture(uSSAO, texel + 0.5).rg;
        sum += vec2(found.r, 1.0) * near.x * near.y * (alike(pointAt(texel + 0.5, found.g), surface, normal) + 1e-4);
    }
#ifdef SEE_THROUGH
    sum += 0.02; // the prepass has it only where it is dense enough to cast
#endif
    return vReceives > 0.0 ? clamp(sum.x / sum.y, 0.0, 1.0) : 1.0;
#else
    return 1.0;
#endif
}
