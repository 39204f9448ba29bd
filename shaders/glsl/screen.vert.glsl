// One triangle that covers the viewport, at the far plane.
out vec2 vScreen; // from -1 to 1

void main() {
    vScreen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(vScreen, 1.0, 1.0);
}
