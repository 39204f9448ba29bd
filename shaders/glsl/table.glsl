// Reads a texture that is a table of numbers.
//
// Tables are rectangle textures, sampled at the centres of their texels. texelFetch would be plainer, but it takes a
// mipmap level, and llvmpipe looks that level up for every pixel. That costs a third of the picture's time.

vec4 fetch(sampler2DRect table, vec2 at) { return texture(table, at + 0.5); }
uvec4 fetch(usampler2DRect table, vec2 at) { return texture(table, at + 0.5); }
