// Put before each fragment shader on ES.

// It has no default precision for a fragment's floats, and lowp for samplers.
precision highp float;
precision highp sampler2D;
precision highp samplerCube;

// Its samplers have no GL_TEXTURE_LOD_BIAS.
uniform float samplerBias;

vec4 biased(sampler2D map, vec2 at, float bias) { return texture(map, at, samplerBias + bias); }
vec4 biased(samplerCube map, vec3 at, float bias) { return texture(map, at, samplerBias + bias); }
vec4 biased(sampler2D map, vec2 at) { return biased(map, at, 0.0); }
vec4 biased(samplerCube map, vec3 at) { return biased(map, at, 0.0); }

#define texture biased
