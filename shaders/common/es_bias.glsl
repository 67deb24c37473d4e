// Goes before a user's own fragment shader on OpenGL ES, which has no GL_TEXTURE_LOD_BIAS. A picture
// of several samples a pixel needs that bias. general.frag adds the bias itself.

uniform float embmLodBias;

vec4 biased(sampler2D map, vec2 at, float bias) { return texture(map, at, embmLodBias + bias); }
vec4 biased(samplerCube map, vec3 at, float bias) { return texture(map, at, embmLodBias + bias); }
vec4 biased(sampler2D map, vec2 at) { return biased(map, at, 0.0); }
vec4 biased(samplerCube map, vec3 at) { return biased(map, at, 0.0); }

#define texture biased
