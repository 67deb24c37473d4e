/* Which shaders draw a part of the mesh, and what those shaders must be given. Nothing here calls
 * GL, so a kit can write down what the GL renderers do.
 *
 * The reference shaders, in shaders/glsl120 and shaders/glsl330, draw every part that they can
 * express. The general pair, shaders/common/general.vert and general.frag, draws the others. */
#ifndef EMBM_RENDER_VARIANT_H
#define EMBM_RENDER_VARIANT_H

#include "render/api.h"
#include "scene/stage.h"

/* GL's name and number for each Filter and each Wrap. glTF uses the same numbers. */
typedef struct {
    const char *name;
    int value;
} GlConstant;

enum { WRAP_COUNT = 4 };
extern const GlConstant gl_filters[], gl_wraps[WRAP_COUNT];

/* The texture unit of each sampler, and its name in the shaders. */
enum {
    UNIT_NORMAL_MAP,
    UNIT_ENVIRONMENT,
    UNIT_COLOR_MAP,
    UNIT_DUDV_MAP,
    UNIT_ENV2D,
    UNIT_GLOSS_MAP,
    UNIT_COUNT
};
extern const char *const sampler_names[UNIT_COUNT];

/* Extras are the features that the reference shaders lack. Each is one bit. */
enum {
    EXTRA_STUDY = 1 << 0, /* a teaching aid: technique phong, --view or --affine */
    EXTRA_GLOSS = 1 << 1,
    EXTRA_COMBINE = 1 << 2,
    EXTRA_VERTEX_COLORS = 1 << 3,
    EXTRA_COLOR_COORDS = 1 << 4, /* the colour map's coordinates are not the bump map's */
    EXTRA_ENV_COORDS = 1 << 5,   /* env2d's are neither the bump map's nor a sphere map's */
};

/* The extras that a part needs. 0 means that the reference shaders can draw it. */
unsigned variant_extras(const Frame *frame, const Part *part);
unsigned variant_frame_extras(const Frame *frame); /* of all its parts */

typedef struct {
    bool general;
    const char *vertex, *fragment; /* file names, such as "embm.vert" */
    char defines[256];             /* lines that go after #version in both shaders; may be empty */
} Variant;

/* The general pair or the reference shaders, set up for this part. */
Variant variant_make(const Frame *frame, const Part *part, bool general);

/* The material to give the reference shaders, which have no tint of their own. */
Material variant_tinted_material(const Frame *frame, const Part *part);

/* The reference shaders' one uv matrix, from (u, v, 0, 1) to (s, t). Give it STAGE_BUMPS. */
mat4s variant_uv_matrix(Stage bumps);

/* A float, vec2 or vec3 has a count of 1 to 3. A mat2, mat3 or mat4 has 4, 9 or 16, column after
 * column. A bool is a float of 0 or 1. */
typedef struct {
    const char *name;
    int count;
    float values[16];
} Uniform;

enum { UNIFORM_LIMIT = 16 };

/* Fills in the plain uniforms and returns how many there are. The general pair needs no other
 * state. The reference shaders also read GL's built-in state in 1.20, or two blocks in 3.30. */
int variant_uniforms(const Frame *frame, const Part *part, bool general,
                     Uniform uniforms[UNIFORM_LIMIT]);

/* The #version line of an API's dialect, with its line end. */
const char *variant_version_line(Api api);

/* A shader of shaders/common, such as "general.frag", in an API's dialect and with `defines` after
 * its #version line. The caller frees the text. */
char *variant_common_text(const char *name, Api api, const char *defines, Error *error);

#endif
