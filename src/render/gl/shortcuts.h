/* Work that a frame can do without. None of this changes the picture, and a port needs none. */
#ifndef EMBM_RENDER_GL_SHORTCUTS_H
#define EMBM_RENDER_GL_SHORTCUTS_H

#include "render/gl/driver.h"
#include "scene/frame.h"

/* False if no two fragments can fall on one pixel. */
bool frame_needs_depth(const Frame *frame);

/* The frame's sampler, but on llvmpipe without mipmaps if the room is magnified at every pixel. On
 * a GPU the second filter costs more than it saves. */
Sampler background_sampler(const Driver *driver, const Frame *frame);

/* llvmpipe fetches each uniform anew for every pixel, which can take a fifth of a frame's time. So
 * it alone gets the values that seldom change built into its shaders, and links them again when
 * one does change. */
typedef struct {
    vec3s light;
    Material material;
    bool unturned, culled;
} Constants;

enum { CONSTANTS_TEXT_SIZE = 512 };

Constants constants_of(const Frame *frame);
bool constants_equal(const Constants *a, const Constants *b);

/* The macros that shaders/common/constants.glsl expects. */
void constants_define(const Constants *constants, char text[CONSTANTS_TEXT_SIZE]);

#endif
