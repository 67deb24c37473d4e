/* One picture, drawn twice: by GL's fixed-function pipeline, and on a core context by the functions
 * of shaders/fixed. The object is a coarse, wavy sheet with a colour at each vertex. */
#ifndef EMBM_TESTS_FIXED_TRIAL_H
#define EMBM_TESTS_FIXED_TRIAL_H

#include <GL/glew.h>
#include <cglm/struct.h>

#include "../support/support.h"

enum { SHEET_CORNERS = 6 * 6 * 6, TRIAL_UNITS = 3 };

typedef struct {
    vec3s position, normal, tangent;
    vec4s color;
    vec2s uv;
    vec3s extra; /* unit 0's texture coordinates, if a set-up says so */
} Corner;

typedef struct {
    GLenum target, format; /* 0 on a unit without a texture */
    int side;
    uint8_t *texels; /* RGBA, face after face */
} TrialTexture;

/* The shaders' main functions hold a set-up's lines. Those see modelView, vertex, normal, tangent,
 * p, primary (a vec4), secondary, coords (a vec3), uv, map0 to map2, and in the end `color`. */
typedef struct {
    uint64_t seed;
    mat4s view, model_view;
    Corner corners[SHEET_CORNERS];
    bool uses_extra;
    TrialTexture textures[TRIAL_UNITS];
    char vertex[8192], fragment[4096];
} Trial;

/* Makes the old calls on a fresh compatibility state, whose model-view matrix is the trial's view,
 * and writes the lines of GLSL that are to do the same. */
typedef void SetUp(Trial *trial);

/* Returns the PSNR between the two pictures, with alpha, over the pixels that either has drawn.
 * `library` is the text of the functions. */
double trial_run(SetUp *set_up, uint64_t seed, const char *library);

/* Ends the contexts: a cmocka tear-down. */
int trials_end(void **state);

/* ---- For set-ups ---- */

float trial_number(Trial *trial, double low, double high);
int trial_choice(Trial *trial, int count);
vec4s trial_vector(Trial *trial, double low, double high);

/* Enables a texture of smooth random colours on the unit, and leaves that unit active. */
void trial_texture(Trial *trial, int unit, GLenum target, GLenum format);

/* The same with a cube map that holds each texel's own direction. */
void trial_normalization_cube(Trial *trial, int unit);

#define VERTEX_LINE(trial, ...) text_append((trial)->vertex, sizeof(trial)->vertex, __VA_ARGS__)
#define FRAGMENT_LINE(trial, ...)                                                                  \
    text_append((trial)->fragment, sizeof(trial)->fragment, __VA_ARGS__)

/* Values as GLSL. */
const char *glsl_vec3(vec4s v);
const char *glsl_vec4(vec4s v);
const char *glsl_mat4(mat4s m);
const char *glsl_bool(bool value);

#endif
