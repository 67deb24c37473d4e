/* The vertex shader that goes with a user's fragment shader. */
#ifndef EMBM_RENDER_GL_PLAYER_VERTEX_H
#define EMBM_RENDER_GL_PLAYER_VERTEX_H

#include "render/gl/shader.h"

enum { PLAYER_VERTEX_SIZE = 1024 };

/* Writes a vertex shader that draws the screen triangle. It passes coordinates from 0 to 1 to the
 * fragment shader's input vUv, or else to its first vec2 input.
 *
 * The two shaders must be matched by that input's name. So any layout(...) on the input is blanked
 * out of `fragment`. So is an interpolation qualifier, which changes nothing on a flat screen. Line
 * numbers stay as they are. */
void player_vertex_match(char *fragment, ShaderVersion version, char vertex[PLAYER_VERTEX_SIZE]);

#endif
