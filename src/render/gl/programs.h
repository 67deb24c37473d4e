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
    GLuint users[2][2];      /* from --shaders, or 0: by technique (1 is dudv), then by COLOR_MAP */
    unsigned extras_noticed; /* the extras that a notice has already named as missing */

    /* Whether a user's fragment shader reads gl_FrontFacing, and so wants both sides in one pass:
     * for each of the two techniques, and for the program that is current. */
    bool users_read_facing[2], current_reads_facing;
} Programs;

/* Makes the part's program current and sets its plain uniforms. A user's shaders draw every part
 * that does not need EXTRA_STUDY. A notice names any other extra that such a part needs and does
 * not get. */
bool programs_use_for_part(Programs *programs, const Frame *frame, const Part *part, Error *error);

/* Makes the program of two files in shaders/common current. Returns 0 on failure. */
GLuint programs_use_common(Programs *programs, const char *vertex, const char *fragment,
                           Error *error);

/* Links a user's reference shaders. If any fails, nothing changes. */
bool programs_replace(Programs *programs, const ShaderText shaders[SHADER_COUNT], Error *error);

void programs_free(Programs *programs);

#endif
