// Draws into many small maps of lamps in one call. The top byte of an instance's data is the number of its tile.

// Each has four vectors: the lamp and the Z of clip space; the rows that give X, Y and W from a position less the
// lamp's; and in the last numbers of those, the tile's centre and half size in texels.
layout(std140) uniform Pass { vec4 uTiles[1024]; };

flat out vec3 vTile;
out float gl_ClipDistance[4];

// inTile returns a position in homogeneous texels of the atlas, and clips it to the sides of its map.
vec4 inTile(uint tile, vec3 position) {
    vec4 x = uTiles[4u * tile + 1u], y = uTiles[4u * tile + 2u], w = uTiles[4u * tile + 3u];
    vec3 clip = position * mat3(x.xyz, y.xyz, w.xyz);
    vTile = vec3(x.w, y.w, w.w);
    gl_ClipDistance[0] = clip.z - clip.x;
    gl_ClipDistance[1] = clip.z + clip.x;
    gl_ClipDistance[2] = clip.z - clip.y;
    gl_ClipDistance[3] = clip.z + clip.y;
    return vec4(vTile.xy * clip.z + vTile.z * clip.xy, uTiles[4u * tile].w, clip.z);
}
