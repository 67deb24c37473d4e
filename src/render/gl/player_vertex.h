/* The vertex shader that goes with a user's fragment shader. */
#ifndef EMBM_RENDER_GL_PLAYER_VERTEX_H
#define EMBM_RENDER_GL_PLAYER_VERTEX_H

#include "render/gl/shader.h"

enum { PLAYER_VERTEX_SIZE = 1024 };

/* Writes one that takes the screen triangle and gives 0 to 1 to the input vUv, or without that to
 * the first vec2 input. Stages meet by location if either has one, and else by name, so any
 * layout(...) on that input is blanked out of `fragment`, and so is a way of interpolating, which
 * changes nothing on a flat screen. No line moves. */
void player_vertex_match(char *fragment, ShaderVersion version, char vertex[PLAYER_VERTEX_SIZE]);

#endif
