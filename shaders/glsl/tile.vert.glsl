// Covers a tile of the atlas at the greatest depth, which clears it.
layout(location = 0) in vec4 aTile; // its corners in clip space

void main() {
    gl_Position = vec4((gl_VertexID & 1) == 0 ? aTile.x : aTile.z, (gl_VertexID & 2) == 0 ? aTile.y : aTile.w, 1.0, 1.0);
}
