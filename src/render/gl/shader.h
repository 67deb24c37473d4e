/* Compiling and linking GLSL, with errors that point into the user's own file. */
#ifndef EMBM_RENDER_GL_SHADER_H
#define EMBM_RENDER_GL_SHADER_H

#include "render/gl/driver.h"

/* The generic attributes. 0 must be the position on old GL, and NVIDIA's drivers alias 2 and up to
 * gl_Normal and the other built-in ones, so a tangent beside them can only be 1. */
enum { ATTRIBUTE_POSITION, ATTRIBUTE_TANGENT, ATTRIBUTE_NORMAL, ATTRIBUTE_UV };

typedef struct {
    const char *name; /* for errors */
    const char *text;
} ShaderText;

/* What a shader's #version line says. Without one it is 110. */
typedef struct {
    int number;
    Api api;                  /* core from 140 on, unless the line says "compatibility" or "es" */
    int line_start, line_end; /* offsets into the text, both 0 without the line */
} ShaderVersion;

ShaderVersion shader_version(const char *text);

/* A file with text around it. Each of these may be NULL, and else ends with a line end. */
typedef struct {
    ShaderText file;
    const char *version;   /* takes the place of the file's own #version line */
    const char *before[5]; /* go after the #version line and any #extension lines */
    const char *after;
} ShaderSource;

/* Attributes named "corner" and "tangent" get their places above. Returns 0 on failure. */
GLuint shader_link(const ShaderSource *vertex, const ShaderSource *fragment, Error *error);

#endif
