/* What the current context can do. GLEW's flags are one set for the whole program, and several
 * contexts are alive at once, so each context has a Driver of its own. */
#ifndef EMBM_RENDER_GL_DRIVER_H
#define EMBM_RENDER_GL_DRIVER_H

#include <GL/glew.h>

#include "base/error.h"
#include "render/api.h"

typedef struct {
    Api api;
    int version; /* 21 for 2.1 */
    char name[160];
    int texture_limit, cube_limit, picture_limit; /* texels or pixels on a side */

    /* Nothing below is required. */
    float anisotropy_limit; /* 0 without the extension */
    bool framebuffers, seamless_cubes, border_wrap, s3tc, bptc, debug_output;
    bool norm16;         /* textures of 16-bit integers */
    bool float_filters;  /* linear filtering of float textures */
    bool srgb_switch;    /* ES lets its conversion to sRGB be switched off */
    bool shader_model_4; /* a card of 2006 or later, which can blend colours of 16 bits */
} Driver;

/* Loads GL's entry points and asks the current context about itself. */
bool driver_load(Driver *driver, Error *error);

/* Sets the error for a profile that cannot be had. It names the version of the current context. */
void driver_explain_lack(Profile profile, Error *error);

/* Fails if GL has flagged an error or, in debug mode, logged a complaint. */
bool driver_check(const Driver *driver, bool debug, Error *error);

/* For debug mode: how many textures, buffers, programs and so on are alive. */
int driver_count_objects(const Driver *driver);

#endif
