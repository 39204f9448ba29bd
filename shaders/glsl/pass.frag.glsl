// Runs one of a technique's passes over a tile.
#include "filter.glsl"

uniform vec4 uTile;   // the corner of the tile that is read, and of the one that is written
uniform vec4 uCoding; // their side, the number of the pass, the border and the span

out vec4 texel;

void main() {
    vec4 centers = vec4(uTile.xy + 0.5, uTile.xy + uCoding.x - 0.5);
    vec2 read = gl_FragCoord.xy - uTile.zw + uTile.xy;
    texel = shadowPass(ShadowPass(int(uCoding.y), uCoding.z, uCoding.w, read, centers));
}
