#version 410 core
layout(location = 0) in vec4 aCorner; // in the window, then in the texture
layout(location = 1) in vec4 aColor;
out vec2 vUV;
out vec4 vColor;

void main() {
    vUV = aCorner.zw;
    vColor = aColor;
    gl_Position = vec4(aCorner.xy, 0.0, 1.0);
}
