// Draws the lines of the debug views.
layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec4 aColor;
uniform vec3 uOrigin;
uniform mat4 uClip;
out vec4 vColor;

void main() {
    vColor = aColor;
    gl_Position = uClip * vec4(aPosition - uOrigin, 1.0);
}
