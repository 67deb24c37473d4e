/* The matrices, the light and the material, as the reference shaders read them. GLSL 1.20 reads
 * GL's built-in state, and GLSL 3.30 reads two uniform blocks. The renderers legacy and core differ
 * in nothing else. */
#ifndef EMBM_RENDER_GL_STATE_H
#define EMBM_RENDER_GL_STATE_H

#include "render/gl/driver.h"
#include "scene/frame.h"

/* The binding point of each uniform block. */
enum { BLOCK_MATRICES, BLOCK_SHADING, BLOCK_COUNT };

void state_set_built_in(const Frame *frame, const Part *part);
void state_set_blocks(const Frame *frame, const Part *part, const GLuint buffers[BLOCK_COUNT]);

#endif
