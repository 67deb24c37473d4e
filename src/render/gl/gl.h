/* The renderers that draw through GL. The profile says which: legacy, core or es. */
#ifndef EMBM_RENDER_GL_GL_H
#define EMBM_RENDER_GL_GL_H

#include "render/gl/context.h"
#include "render/gl/programs.h"
#include "render/renderer.h"

/* Takes the context over, also on failure. */
Renderer *gl_renderer_create(Context *context, Profile profile, Error *error);

/* Draws with a user's own copy of the reference shaders from now on. If the copy does not compile
 * or link, the previous shaders stay in use. */
bool gl_renderer_replace_shaders(Renderer *renderer, const ShaderText shaders[SHADER_COUNT],
                                 Error *error);

#endif
