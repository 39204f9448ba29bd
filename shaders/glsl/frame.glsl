// What the main pass knows of the frame. Positions are relative to the camera, so
// that float32 is precise wherever in the world it is.
layout(std140) uniform Frame {
    vec4 uForward;      // the camera's direction; w is 1 for perspective and 0 for orthographic
    vec4 uRight, uUp;   // from the middle of the picture to its edges, at depth 1
    vec4 uCascadeDepth; // the plane from which cascades are measured
    vec4 uSplits;       // the depths at which they end; the outer map starts at the last
    vec4 uZenith;       // w is the ambient share
    vec4 uHorizon;      // w is the haze per metre
    vec4 uGround;
    vec4 uToSun, uGlow;
    vec4 uBinScale;     // from pixels to columns and rows, and from log2(depth) to slices
    vec4 uLogDepth;     // 1 / near, 1 / log2(far / near), near and far
    vec4 uSkyTurn;      // the cosine and sine of a panorama's rotation, and its strength
    vec4 uExposure;         // the exposure, the most that the target holds, the sky's dither, and any fixed ambient reach
    vec4 uPrepassScale;  // the size of a texel of the prepass at depth 1, and the middle of it in texels
    ivec4 uCounts;      // a bin's summary words in use, the row of a debug view's light, the trees' directory, and
                        // where a bin's lights start
    ivec4 uBinLayout;   // the texel of uLights at which the bins start, and the words in each
    vec4 uFog;          // the logarithm of its density at the camera, its fall for each metre up, and its anisotropy
    vec4 uFogAlbedo;
    vec4 uProbeSize;    // the side that cells should have is x + y * max(distance, z); w is the first level
    uvec4 uProbeHash;   // the table's places less one, and its seed
    vec4 uProbeLevels[24]; // the eye's position in the cells of each level, and the cells to a metre
};

// The columns, rows and depth slices that lights are sorted into.
const ivec3 binCounts = ivec3(64, 36, 32);

// probeLevel returns the level of probes for a point, counted from the first. Its fraction is the share of the next.
float probeLevel(vec3 position) {
    float side = uProbeSize.x + uProbeSize.y * max(length(position), uProbeSize.z);
    float level = clamp(log2(side) - uProbeSize.w, 0.0, 22.0);
    return floor(level) + smoothstep(0.75, 1.0, fract(level));
}
