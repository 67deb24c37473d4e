/* Which shaders draw a frame. Each program is linked when it is first needed. */
#ifndef EMBM_RENDER_GL_PROGRAMS_H
#define EMBM_RENDER_GL_PROGRAMS_H

#include "render/gl/shader.h"
#include "render/gl/shortcuts.h"

/* Where each program's samplers and uniform blocks point. */
enum { UNIT_NORMAL_MAP, UNIT_ENVIRONMENT, UNIT_COLOR_MAP, UNIT_DUDV_MAP, UNIT_ENV2D, UNIT_COUNT };
enum { BLOCK_MATRICES, BLOCK_SHADING, BLOCK_COUNT };

/* The reference shaders of one dialect. In a user's set, one without a text is the built-in one. */
typedef enum { SHADER_VERTEX, SHADER_REFLECT, SHADER_DUDV, SHADER_COUNT } ReferenceShader;

extern const char *const reference_shader_names[SHADER_COUNT]; /* "embm.vert" and so on */

/* "glsl120" or "glsl330". */
const char *reference_shader_folder(Api api);

/* All zeros but the first two fields is a fresh set. */
typedef struct {
    Api api;
    bool with_constants;
    Constants constants; /* that `surface` was linked with, if with_constants */
    GLuint surface[TECHNIQUE_DUDV + 1][VIEW_LOD + 1][2][2]; /* by those, affine and colour map */
    GLuint users[2][2];                                     /* by dudv and colour map */
    GLuint background;
} Programs;

/* These make a program current and set its plain uniforms from the frame. */
bool programs_use_surface(Programs *programs, const Frame *frame, bool color_map, Error *error);
bool programs_use_background(Programs *programs, const Frame *frame, Error *error);

/* Links a user's reference shaders. If any fails, nothing changes. */
bool programs_replace(Programs *programs, const ShaderText shaders[SHADER_COUNT], Error *error);

void programs_free(Programs *programs);

#endif
