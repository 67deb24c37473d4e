// Put before the other files in this folder, so that they compile as GLSL 3.30 or GLSL ES 3.00.

#ifdef VERTEX_SHADER
#define attribute in
#define varying out
#else
#define varying in
#define texture2D texture
#define textureCube texture

layout(std140) uniform Shading {
    vec3 lightPosition;
    vec3 ambient, diffuse, specular;
    mat3 eyeToCube;
};
out vec4 fragColor;
#endif
