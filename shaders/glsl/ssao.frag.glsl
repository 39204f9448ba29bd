// Screen-space ambient occlusion (SSAO), as GTAO with a visibility bitmask. It finds how much of the sky each point of the prepass sees.
//
// The sphere round a point is cut into slices that all hold the line to the eye, so each is a line on the screen.
// A few taps along that line find what stands in the slice (Jimenez and others, 2016). The prepass shows only the
// fronts of things, so each is given a guessed thickness, and blocks the angles between its front and its back:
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
#include "depthnormal.glsl"

out vec2 ambientOcclusion;

const float pi = 3.14159265;
const int slices = 2, taps = 8;
// These were fitted to traced occlusion. A thing is taken to be this share of its guessed thickness, up to so many reaches.
const float thicknessShare = 0.9, thickest = 1.2;
// Taps seldom fall just at the edge of the reach, so they may go this far past it.
const float beyond = 1.12;

// lightUpTo integrates the light from the eye's direction down to another, given the cosine and the sine of that
// and of the normal's lean towards it. Each angle counts by its cosine to the normal, and by its distance from the eye's
// line, round which the slices turn.
float lightUpTo(vec2 way, vec2 lean) {
    float c = way.x, square = c * c;
    float swept = 0.5 * pi - c * (2.0 - square * (0.3133 + 0.1159 * square * square)); // angle - sin cos, to 0.006
    return 0.5 * (lean.x * (1.0 - square) + lean.y * swept);
}

// bitsUpTo returns a bit for each 32nd of the light between the eye's direction and a point in the slice.
uint bitsUpTo(vec2 point, vec2 lean, float toBits) {
    vec2 way = point * inversesqrt(dot(point, point));
    int count = dot(way, lean) > 0.0 ? int(lightUpTo(way, lean) * toBits + 0.5) : 32;
    return count >= 32 ? ~0u : (1u << max(count, 0)) - 1u;
}

// blocked returns the light that is lost on one side of a slice. That runs along a stride on the screen. Things that
// are still count only within a share of the reach. Nothing counts that rises by less than a squared sine.
float blocked(vec3 center, vec3 normal, vec3 toEye, vec2 stride, float reach, float first, float stillShare,
              float leastRise) {
    vec3 along = normalize(vec3(stride, 0.0) - toEye * dot(stride, toEye.xy));
    vec2 lean = vec2(max(dot(normal, toEye), 1e-3), dot(normal, along));
    float whole = lightUpTo(normalize(vec2(-lean.y, lean.x)), lean), toBits = 32.0 / max(whole, 1e-6);
    uint mask = 0u;
    vec2 start = gl_FragCoord.xy + normalize(stride);
    float perReach = 1.0 / reach;
    for (int i = 0; i < taps; i++) {
        // Taps crowd towards the point, where things matter most. Each stands for the gap up to the next.
        float share = (float(i) + first) / float(taps), gap = 2.0 * share / float(taps);
        vec2 texel = clamp(floor(start + stride * share * share) + 0.5, vec2(0.5), 2.0 * uPrepassScale.zw - 0.5);
        vec2 found = texture(uSSAO, texel).rg; // its depth and its thickness
        vec3 offset = (pointAt(texel, found.r) - center) * perReach;
        float front = dot(offset, toEye), square = dot(offset, offset), rise = dot(offset, normal);
        // Only what is within reach counts, and only if it stands clear of the point's own plane.
        bool stands = found.r > 0.0 && rise > 0.0 && rise * rise > leastRise * square;
        square = max(square - front * front, 1e-12);
        float limit = found.g < 0.0 ? 1.0 : stillShare, aside = sqrt(square), room = sqrt(max(limit * limit - square, 0.0));
        float back = max(front - min(thicknessShare * perReach * abs(found.g), thickest) - 0.5 * gap, -room);
        front = min(front, room);
        uint bits = bitsUpTo(vec2(back, back > 0.0 ? aside + gap : aside), lean, toBits) &
                    ~bitsUpTo(vec2(front, aside), lean, toBits);
        mask |= stands && back < front ? bits : 0u;
    }
    return whole * float(bitCount(mask)) / 32.0;
}

void main() {
    float depth = abs(texture(uPrepassDepth, gl_FragCoord.xy).r), lost = 0.0;
    vec3 center = pointAt(gl_FragCoord.xy, depth), normal = prepassNormal(gl_FragCoord.xy);
    vec3 toEye = uForward.w > 0.0 ? -normalize(center) : vec3(0.0, 0.0, -1.0);
    float reach = beyond * ssaoRadius(depth), radius = reach / texelAt(depth);
#ifdef BOUNCED
    // The probes have the still things, but for what is nearer than about half a cell.
    float stillShare = min(0.48 * exp2(probeLevel(center) + uProbeSize.w) / reach, 1.0);
#else
    const float stillShare = 1.0;
#endif
    // The next facet of a smooth hollow rises by twice the turn of the normal, though the surface has no crease there.
    float turned = mod(texture(uPrepassNormal, gl_FragCoord.xy).a + 0.05, 0.5) - 0.05;
    float leastRise = 0.002 + 4.0 * turned * turned;
    // Neighbours get slices and taps that are far apart.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float turn = (float(4 * ((cell.x + 2 * cell.y) & 3) + cell.y) + 0.5) / 16.0;
    float first = (float((7 * (4 * cell.y + cell.x) + 3) & 15) + 0.5) / 16.0;
    vec2 stride = radius * vec2(cos(turn * pi / float(slices)), sin(turn * pi / float(slices)));
    for (int side = 0; side < 2 * slices; side++, stride = vec2(-stride.y, stride.x)) {
        lost += blocked(center, normal, toEye, stride, reach, fract(first + 0.25 * float(side)), stillShare,
                        leastRise);
    }
    ambientOcclusion = vec2(depth > 0.0 ? 1.0 - lost / float(slices) : 1.0, depth);
}
