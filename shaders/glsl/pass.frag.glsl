// Runs one of a technique's passes over a tile.
#include "filter.glsl"

uniform vec4 uTileCorners;   // the corner of the tile that is read, and of the one that is written
uniform vec4 uTilePass; // their side, the number of the pass, the border and the span

out vec4 texel;

void main() {
    vec4 centers = vec4(uTileCorners.xy + 0.5, uTileCorners.xy + uTilePass.x - 0.5);
    vec2 read = gl_FragCoord.xy - uTileCorners.zw + uTileCorners.xy;
    texel = shadowPass(ShadowPass(int(uTilePass.y), uTilePass.z, uTilePass.w, read, centers));
}
