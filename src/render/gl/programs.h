/* A renderer's linked programs. Each built-in one is linked when it is first needed. */
#ifndef EMBM_RENDER_GL_PROGRAMS_H
#define EMBM_RENDER_GL_PROGRAMS_H

#include "render/gl/shader.h"
#include "render/variant.h"

/* The reference shaders of one dialect. A user's set may have no text for SHADER_DUDV. */
typedef enum { SHADER_VERTEX, SHADER_REFLECT, SHADER_DUDV, SHADER_COUNT } ReferenceShader;

extern const char *const reference_shader_names[SHADER_COUNT]; /* "embm.vert" and so on */

/* "glsl120" or "glsl330". */
const char *reference_shader_folder(Api api);

typedef struct Linked Linked;

/* All zeros apart from `api` is an empty set. */
typedef struct {
    Api api;
    Linked *built_in;
    size_t built_in_count;
    GLuint users[2][2];      /* indexed by whether the technique is dudv, and then by COLOR_MAP */
    unsigned extras_noticed; /* what the user has been told that those shaders lack */

    /* Whether a user's fragment shader reads gl_FrontFacing, and so wants both sides in one pass:
     * for each of the two techniques, and for the program that is current. */
    bool users_tell_sides[2], current_tells_sides;
} Programs;

/* Makes the part's program current and sets its plain uniforms. A user's shaders draw all but
 * EXTRA_STUDY, with a notice of any other extra that they leave out. */
bool programs_use_for_part(Programs *programs, const Frame *frame, const Part *part, Error *error);

/* Makes the program of two files in shaders/common current. Returns 0 on failure. */
GLuint programs_use_common(Programs *programs, const char *vertex, const char *fragment,
                           Error *error);

/* Links a user's reference shaders. If any fails, nothing changes. */
bool programs_replace(Programs *programs, const ShaderText shaders[SHADER_COUNT], Error *error);

void programs_free(Programs *programs);

#endif
