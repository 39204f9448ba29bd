// Screen-space reflections (SSR). It follows a surface's reflected ray across the depth buffer, as McGuire and Mara
// (2014) do, and gives the difference between what that finds and what the probes gave.
#include "depth.glsl"
#include "logdepth.glsl"
#include "indirect.glsl"

uniform sampler2D uColor; // the opaque surfaces and the sky, with mipmaps

out vec4 fragment;

const int steps = 28, halvings = 6;

// project returns a point's pixel, and a number that is linear along a line on the screen and rises with depth.
vec3 project(vec3 p, vec2 size) {
    float depth = dot(p, uForward.xyz), w = uForward.w > 0.0 ? depth : 1.0;
    vec2 screen = vec2(dot(p, uRight.xyz) / dot(uRight, uRight), dot(p, uUp.xyz) / dot(uUp, uUp)) / w;
    return vec3((0.5 + 0.5 * screen) * size, uForward.w > 0.0 ? -1.0 / depth : depth);
}

// behind returns by what share of its depth a point of the ray lies behind the picture's surface. The sky is behind all.
float behind(vec3 at) {
    float depth = uForward.w > 0.0 ? -1.0 / at.z : at.z, stored = texture(uDepth, at.xy).r;
    return stored < 1.0 ? (depth - linearDepth(stored)) / (uForward.w > 0.0 ? depth : length(uUp.xyz)) : -1.0;
}

// reflected returns the light along a surface's reflection, and in alpha how far to trust that.
vec4 reflected(Surface s, vec3 normal, float roughness, float skyShown) {
    vec2 size = vec2(textureSize(uColor, 0));
    vec3 direction = reflect(-s.toEye, normal);
    direction += s.plane * max(0.02 - dot(direction, s.plane), 0.0); // a smooth normal may turn it into its own facet
    float depth = dot(s.position, uForward.xyz), away = dot(direction, uForward.xyz);
    float pixel = 2.0 * length(uUp.xyz) * mix(1.0, depth, uForward.w) / size.y;
    // It starts clear of its own surface, and ends at its vanishing point or short of the camera.
    vec3 origin = s.position + s.plane * 1.5 * pixel;
    float reach = min(1e3 * size.y * pixel, away < 0.0 ? -0.9 * depth / away : 1e30);
    vec3 start = project(origin, size), span = project(origin + direction * reach, size) - start;
    vec2 room = (step(0.0, span.xy) * (size - 1.0) + 0.5 - start.xy) / (span.xy + 1e-12);
    float onScreen = clamp(min(room.x, room.y), 0.0, 1.0), before = 0.0, after = 0.0;
    span *= onScreen;

    int count = roughness < 0.4 ? 0 : steps;
    bool crossed = false;
    do {
        float even = float(++count) / float(steps);
        before = after;
        after = even * (0.25 + 0.75 * even); // the steps grow
        crossed = count <= steps && behind(start + span * after) > 0.0;
    } while (!crossed && count < steps);
    for (int i = 0; i < halvings; i++) {
        float middle = 0.5 * (before + after);
        bool past = behind(start + span * middle) > 0.0;
        after = past ? middle : after;
        before = past ? before : middle;
    }
    vec3 end = start + span * (crossed ? after : 1.0);
    // A ray that passes well behind something may have met anything. One that meets nothing has found the sky.
    float trust = crossed ? 1.0 - smoothstep(0.02, 0.06, behind(end))
                          : float(count == steps && onScreen == 1.0 && away > 0.0) * (1.0 - skyShown);
    vec2 edge = min(end.xy, size - end.xy) / size.y;
    trust *= smoothstep(0.0, 0.08, min(edge.x, edge.y)) * (1.0 - smoothstep(0.28, 0.4, roughness));
    float blur = 1.5 * roughness * roughness * distance(end.xy, start.xy);
    return vec4(textureLod(uColor, end.xy / size, log2(max(blur, 1.0))).rgb, trust);
}

void main() {
    Surface s = findSurface();
    Ambient a = findAmbient(s);
    vec3 albedo = s.specularAlbedo, given = s.specularAlbedo * a.specular, normal = s.normal;
    float roughness = s.roughness;
#ifdef COAT
    // One ray serves, so it is that of the smoother layer.
    if (s.coat > 0.0 && s.coatRoughness < roughness) {
        albedo = vec3(s.coatAlbedo);
        given = s.coatAlbedo * a.coat;
        normal = s.coatNormal;
        roughness = s.coatRoughness;
    }
#endif
    vec4 found = reflected(s, normal, roughness, a.skyShown);
    float trust = found.a * vReceives * exp(-uHorizon.w * length(s.position));
    fragment = vec4(trust > 0.0 ? trust * (albedo * found.rgb - given * uExposure.x) : vec3(0.0), 0.0);
    writeDepth();
}
