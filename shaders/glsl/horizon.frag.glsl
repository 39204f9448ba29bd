// Finds how much of the sky each point of the relief sees.
//
// The sphere round a point is cut into slices that all hold the line to the eye, so each is a line on the screen.
// A few taps along that line find what stands in the slice (Jimenez and others, 2016). The relief shows only the
// fronts of things, so each is given a thickness, and blocks the angles between its front and its back:
//
//          eye
//           ↑      ┌─┐ front
//           │    ╱ │ │
//           │  ╱   └─┘ back         Light still passes under the thing, and a thing far in
//           │╱__-‾‾                 front of the point blocks nothing, so it has no halo.
//     ──────●──────────
//
// The blocked angles are bits in a mask, so that none counts twice (Therrien, Levesque and Gilet, 2023). Each
// bit stands for an equal share of the light. The slices and taps differ over 4 x 4 texels, which are then averaged.
#include "relief.glsl"

out vec2 openness;

const float pi = 3.14159265;
const int slices = 2, taps = 5;
const float thickness = 0.5; // in reaches

// lightUpTo integrates the light from the eye's direction down to another, given the cosine and the sine of that
// and of the normal's lean towards it. Each angle counts by its cosine to the normal, and by its distance from the eye's
// line, round which the slices turn.
float lightUpTo(vec2 way, vec2 lean) {
    // This is acos to within 0.005.
    float steep = abs(way.x), angle = sqrt(1.0 - steep) * (1.5707963 + steep * (0.0467 * steep - 0.2014));
    angle = way.x < 0.0 ? pi - angle : angle;
    return 0.5 * (lean.x * way.y * way.y + lean.y * (angle - way.x * way.y));
}

// bitsUpTo returns a bit for each 32nd of the light between the eye's direction and a point in the slice.
uint bitsUpTo(vec2 point, vec2 lean, float toBits) {
    vec2 way = point * inversesqrt(dot(point, point));
    int count = dot(way, lean) > 0.0 ? int(lightUpTo(way, lean) * toBits + 0.5) : 32;
    return count >= 32 ? ~0u : (1u << max(count, 0)) - 1u;
}

// blocked returns the light that is lost on one side of a slice. That runs along a stride on the screen.
float blocked(vec3 center, vec3 normal, vec3 toEye, vec2 stride, float reach, float first) {
    vec3 along = normalize(vec3(stride, 0.0) - toEye * dot(stride, toEye.xy));
    vec2 lean = vec2(max(dot(normal, toEye), 1e-3), dot(normal, along));
    float whole = lightUpTo(normalize(vec2(-lean.y, lean.x)), lean), toBits = 32.0 / max(whole, 1e-6);
    uint mask = 0u;
    for (int i = 0; i < taps; i++) {
        float share = (float(i) + first) / float(taps); // near things matter most
        vec2 texel = floor(gl_FragCoord.xy + stride * share * share + normalize(stride)) + 0.5;
        texel = clamp(texel, vec2(0.5), 2.0 * uReliefScale.zw - 0.5);
        float depth = texture(uRelief, texel).r;
        vec3 offset = (pointAt(texel, depth) - center) / reach;
        float front = dot(offset, toEye), aside = max(dot(offset, offset) - front * front, 1e-12);
        // Only what is within reach counts, and only if it stands clear of the point's own plane.
        float room = sqrt(max(1.0 - aside, 0.0)), back = max(front - thickness, -room), rise = dot(offset, normal);
        bool stands = depth > 0.0 && rise > 0.0 && rise * rise > 0.002 * dot(offset, offset);
        front = min(front, room);
        uint bits = bitsUpTo(vec2(back, sqrt(aside)), lean, toBits) & ~bitsUpTo(vec2(front, sqrt(aside)), lean, toBits);
        mask |= stands && back < front ? bits : 0u;
    }
    return whole * float(bitCount(mask)) / 32.0;
}

void main() {
    float depth = abs(texture(uRelief, gl_FragCoord.xy).r), lost = 0.0;
    vec3 center = pointAt(gl_FragCoord.xy, depth), normal = facingAt(gl_FragCoord.xy);
    vec3 toEye = uForward.w > 0.0 ? -normalize(center) : vec3(0.0, 0.0, -1.0);
    float texel = uReliefScale.y * mix(1.0, depth, uForward.w); // in metres
    float reach = uFilm.w > 0.0 ? uFilm.w : REACH_SHARE * uReliefScale.w * texel;
    float radius = min(reach / texel, 4.0 * uReliefScale.w);
    // Neighbours get slices and taps that are far apart.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float turn = (float(4 * ((cell.x + 2 * cell.y) & 3) + cell.y) + 0.5) / 16.0;
    float first = (float((7 * (4 * cell.y + cell.x) + 3) & 15) + 0.5) / 16.0;
    vec2 stride = radius * vec2(cos(turn * pi / float(slices)), sin(turn * pi / float(slices)));
    for (int side = 0; side < 2 * slices; side++, stride = vec2(-stride.y, stride.x)) {
        lost += blocked(center, normal, toEye, stride, reach, fract(first + 0.25 * float(side)));
    }
    openness = vec2(depth > 0.0 ? 1.0 - lost / float(slices) : 1.0, depth);
}
