/* Compiling and linking GLSL, with errors that point into the user's own file. */
#ifndef EMBM_RENDER_GL_SHADER_H
#define EMBM_RENDER_GL_SHADER_H

#include "render/gl/driver.h"

/* The generic attributes. On old GL, 0 must be the position. NVIDIA's old drivers alias 2 and up to
 * gl_Normal and the other built-in attributes, so a shader that also reads those must have its
 * tangent at 1. */
enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_UV,
    ATTRIBUTE_UV2,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_COUNT
};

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

/* Steps over white space and comments. */
const char *shader_skip_comments(const char *at);

/* Whether the word appears outside the comments. */
bool shader_has_word(const char *text, const char *word);

/* A file with lines to add. Each addition is NULL, or ends with a line end. */
typedef struct {
    ShaderText file;
    const char *version; /* takes the place of the file's own #version line */
    const char *before;  /* goes after the #version line and any #extension lines */
} ShaderSource;

/* Binds the attribute names of our shaders to the locations above. Returns 0 on failure. */
GLuint shader_link(const ShaderSource *vertex, const ShaderSource *fragment, Error *error);

#endif
