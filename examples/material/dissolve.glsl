uniform float amount; // from 0 to 1

float noise(vec3 p) { return 0.5 + dot(sin(p + 1.5 * sin(1.7 * p.yzx)), vec3(1.0 / 6.0)); }

void setSurface(inout MaterialSurface s) {
    float left = mix(noise(9.0 * s.local), 1.0 - s.local.y / 2.2, 0.45) - amount;
    s.alpha = 0.5 + left;
    s.emissive = vec3(6.0, 1.6, 0.2) * (1.0 - smoothstep(0.0, 0.025, left));
}
