// Put before a fragment shader, so that it finds constants where it would read uniforms. LIGHT,
// AMBIENT, DIFFUSE and SPECULAR hold their values. UNTURNED says that the room's matrix only
// negates z, and CULLED that no back face is drawn. This is for llvmpipe alone: see shortcuts.h.

#ifdef CULLED
#define gl_FrontFacing true
#endif
#define FLIP mat3(1, 0, 0, 0, 1, 0, 0, 0, -1)

#if __VERSION__ == 120

struct Light { vec4 position; };
struct Material { vec3 ambient, diffuse, specular; };
#define gl_LightSource Light[](Light(vec4(LIGHT, 1)))
#define gl_FrontMaterial Material(AMBIENT, DIFFUSE, SPECULAR)
#ifdef UNTURNED
#define gl_TextureMatrix mat3[](mat3(1), FLIP)
#endif

#else

// The shader's main becomes a function whose parameters hide the uniforms of the same names.
#ifdef UNTURNED
#define VALUES LIGHT, AMBIENT, DIFFUSE, SPECULAR, FLIP
#else
#define VALUES LIGHT, AMBIENT, DIFFUSE, SPECULAR, eyeToCube
#endif
#define SHADE shade(vec3 lightPosition, vec3 ambient, vec3 diffuse, vec3 specular, mat3 eyeToCube)
#define main() SHADE; void main() { shade(VALUES); } void SHADE

#endif
