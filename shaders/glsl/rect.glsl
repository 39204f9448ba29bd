// Rectangular lights, by linearly transformed cosines (LTC; Heitz, Dupuy, Hill and Neubelt, 2016). A matrix turns a lobe
// into a cosine, and the light with it. What a cosine gathers from a polygon is known exactly.
#include "brdf.glsl"
#include "lights.glsl"

// arc is one edge's term in Lambert's formula.
float arc(vec3 a, vec3 b) {
    vec3 across = cross(a, b);
    float sine = length(across);
    return sine > 0.0 ? atan(sine, dot(a, b)) * across.z / sine : 0.0;
}

// formFactor is the twin of pbr.FormFactor, for a normal along Z. The columns are the rectangle's centre and half sides.
float formFactor(mat3 rect) {
    vec3 a = rect * vec3(1.0, -1.0, -1.0), setting = vec3(0.0), rising = vec3(0.0);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 b = rect * vec3(1.0, i < 2 ? 1.0 : -1.0, i == 1 || i == 2 ? 1.0 : -1.0), horizon = mix(a, b, a.z / (a.z - b.z));
        sum += max(a.z, b.z) > 0.0 ? arc(a.z > 0.0 ? a : horizon, b.z > 0.0 ? b : horizon) : 0.0;
        setting = a.z > 0.0 && b.z <= 0.0 ? horizon : setting;
        rising = a.z <= 0.0 && b.z > 0.0 ? horizon : rising;
        a = b;
    }
    return abs(sum + arc(setting, rising)) / (2.0 * pi);
}

// inLobeFrame turns a rectangle so that Z is a normal, and X is towards the eye.
mat3 inLobeFrame(mat3 rect, vec3 normal, vec3 toEye) {
    vec3 y = normalize(cross(normal, toEye + 1e-4 * normal.yzx * vec3(1.0, -1.3, 0.7)));
    return transpose(mat3(cross(y, normal), y, normal)) * rect;
}

// reflectedOfRect is brdfCosine, averaged over a rectangle.
vec3 reflectedOfRect(Surface s, Incoming light) {
    mat3 rect = mat3(light.toLight, lightTexel(light.row, 5).xyz / light.distance, lightTexel(light.row, 6).xyz / light.distance);
    mat3 turned = inLobeFrame(rect, s.normal, s.toEye);
    vec3 matte = s.diffuse;
#ifdef SHEEN
    matte += s.sheen * s.sheenAlbedo;
#endif
    vec3 sum = matte * formFactor(turned) + s.specularAlbedo * formFactor(lookUpLTC(s.normal, s.toEye, s.roughness) * turned);
#ifdef COAT
    sum += s.coatAlbedo * formFactor(lookUpLTC(s.coatNormal, s.toEye, s.coatRoughness) * inLobeFrame(rect, s.coatNormal, s.toEye));
#endif
    return sum * (s.hazeTransmittance / light.solidAngle);
}
