// fromSRGB returns the linear colour of an image's texel.
vec3 fromSRGB(vec3 stored) {
    return mix(stored / 12.92, pow((stored + 0.055) / 1.055, vec3(2.4)), step(0.04045, stored));
}
