/* The renderers that draw through GL: legacy, core and es, by their profile. */
#ifndef EMBM_RENDER_GL_GL_H
#define EMBM_RENDER_GL_GL_H

#include "render/gl/context.h"
#include "render/gl/programs.h"
#include "render/renderer.h"

/* Takes the context over, also on failure. */
Renderer *gl_renderer_create(Context *context, Profile profile, Error *error);

/* Draws with a user's reference shaders from now on. If they fail, the old ones stay. */
bool gl_renderer_replace_shaders(Renderer *renderer, const ShaderText shaders[SHADER_COUNT],
                                 Error *error);

#endif
