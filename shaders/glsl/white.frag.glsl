// Clears a tile of the tint atlas.
out vec4 texel;

void main() { texel = vec4(1.0); }
