uniform int chosen; // an id
uniform vec3 color = vec3(1.0, 0.6, 0.1);

// A pixel is on the outline if it does not show the chosen object, and one near it does.
vec4 shadePixel(vec2 pixel) {
    float near = 0.0;
    for (int i = 0; i < 16; i++) {
        float angle = float(i) * 6.2832 / 16.0;
        near += float(idAt(pixel + 3.5 * vec2(cos(angle), sin(angle))) == chosen);
    }
    return vec4(color, idAt(pixel) == chosen ? 0.0 : near / 3.0);
}
