// What a material's own GLSL is given. It defines either or both of:
//
//     void moveVertex(inout MaterialVertex v)
//     void setSurface(inout MaterialSurface s)
//
// Both run for the shadow maps too. Positions and directions are in world space, and colours are linear.

struct MaterialVertex {
    vec3 position, normal; // may be changed; the normal is zero if the mesh has none
    vec2 uv;               // likewise
    vec4 color;            // likewise
    vec3 local;            // the position in the mesh, before any joint or transform
    vec3 origin;           // of the instance
};

struct MaterialSurface {
    vec3 position, local;
    vec2 uv;
    vec3 toEye;  // zero in a shadow map
    vec2 screen; // from 0 to 1, from the top left of the picture; zero in a shadow map
    float exposure; // what the picture will multiply its colour by; 1 in a shadow map
    // The rest start as the material has them, and may be changed.
    vec3 normal, color, emissive;
    float alpha; // as Material.Alpha says, but that an opaque surface is cut away under 0.5
    float metallic, roughness;
    bool unlit;  // no light falls on it, and it shows its colour times the exposure
};

#include "srgb.glsl"

uniform float uTime; // seconds

#ifdef VERTEX_STAGE
// The whole file is compiled for both stages.
#define discard {}
#define dFdx(x) (0.0 * (x))
#define dFdy(x) (0.0 * (x))
#define fwidth(x) (0.0 * (x))
#endif
#include "user"
