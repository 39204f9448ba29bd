#version 410 core
uniform sampler2D uPicture;
in vec2 vUV;
in vec4 vColor;
out vec4 fragment;

void main() { fragment = vColor * texture(uPicture, vUV); }
