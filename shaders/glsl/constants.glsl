// Reads the table of what does not change from frame to frame. pass/lights.go has its layout.
uniform sampler2DRect uConstants;

vec2 lobeCell(vec3 normal, vec3 toEye, float roughness) { return vec2(sqrt(abs(dot(normal, toEye))), roughness) * 31.0 + 0.5; }

// lookUpDFG returns how much of an even light each lobe reflects, as pbr.DFG.
vec3 lookUpDFG(vec3 normal, vec3 toEye, float roughness) { return texture(uConstants, lobeCell(normal, toEye, roughness)).xyz; }

// lookUpLTC returns the matrix that takes the specular lobe to a cosine, as pbr.LTCTable.
mat3 lookUpLTC(vec3 normal, vec3 toEye, float roughness) {
    vec4 m = texture(uConstants, lobeCell(normal, toEye, roughness) + vec2(32.0, 0.0));
    return mat3(m.x, 0.0, m.z, 0.0, 1.0, 0.0, m.y, 0.0, m.w);
}

// slideTexel reads one of the pictures that spots project, at a place from 0 to 1.
vec3 slideTexel(int slide, vec2 at) {
    return texture(uConstants, vec2(slide & 7, slide >> 3) * 512.0 + vec2(0.0, 32.0) + clamp(at * 512.0, 0.5, 511.5)).rgb;
}
