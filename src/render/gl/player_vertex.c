#include "render/gl/player_vertex.h"

#include <stdio.h>
#include <string.h>

#define SPACES " \t\r\n"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { NAME_SIZE = 128 };

/* A declaration such as `layout(location = 0) in highp vec2 vUv;`. */
typedef struct {
    char name[NAME_SIZE];
    char *extra_start, *extra_end; /* of its qualifiers before `in`; the same if it has none */
} Input;

/* Steps over the word and the spaces after it, if it comes next. */
static bool word_take(char **at, const char *word)
{
    const size_t length = strlen(word);
    if (strspn(*at, LETTERS) != length || strncmp(*at, word, length) != 0)
        return false;
    *at += length + strspn(*at + length, SPACES);
    return true;
}

static bool input_parse(char *at, Input *input)
{
    input->extra_start = input->extra_end = at;
    if (word_take(&at, "layout") && *at == '(') {
        at += 1 + strspn(at + 1, LETTERS SPACES "=,");
        if (*at++ != ')')
            return false;
        input->extra_end = at;
        at += strspn(at, SPACES);
    }
    while (word_take(&at, "smooth") || word_take(&at, "noperspective") ||
           word_take(&at, "centroid"))
        input->extra_end = at;
    if (!word_take(&at, "in") && !word_take(&at, "varying"))
        return false;
    (void)(word_take(&at, "highp") || word_take(&at, "mediump") || word_take(&at, "lowp"));
    if (!word_take(&at, "vec2"))
        return false;
    const size_t length = strspn(at, LETTERS);
    if (length == 0 || length >= NAME_SIZE || at[length + strspn(at + length, SPACES)] != ';')
        return false;
    snprintf(input->name, NAME_SIZE, "%.*s", (int)length, at);
    return true;
}

/* The input named vUv, or else the first vec2 input. */
static Input uv_input_find(char *text)
{
    Input first = {.name = "vUv"}, input;
    for (char *at = text; *at; at += strchr(LETTERS, *at) ? strspn(at, LETTERS) : 1) {
        at += shader_skip_comments(at) - at;
        if (!input_parse(at, &input))
            continue;
        if (strcmp(input.name, "vUv") == 0)
            return input;
        if (!first.extra_start)
            first = input;
    }
    return first;
}

void player_vertex_match(char *fragment, ShaderVersion version, char vertex[PLAYER_VERTEX_SIZE])
{
    const Input uv = uv_input_find(fragment);
    for (char *at = uv.extra_start; at != uv.extra_end; at++)
        *at = *at == '\n' ? '\n' : ' ';

    const bool old = version.number < 130, compatible = version.api == API_COMPATIBILITY;
    const char *profile = version.api == API_ES && !old         ? " es"
                          : compatible && version.number >= 150 ? " compatibility"
                                                                : "";
    snprintf(vertex, PLAYER_VERTEX_SIZE,
             "#version %d%s\n"
             "%s vec2 corner;\n"
             "%s vec2 %s;\n"
             "void main()\n"
             "{\n"
             "    gl_Position = vec4(corner, 0.0, 1.0);\n"
             "    %s = corner * 0.5 + 0.5;\n"
             "    %s\n"
             "}\n",
             version.number, profile, old ? "attribute" : "in", old ? "varying" : "out", uv.name,
             uv.name,
             compatible ? "gl_TexCoord[0] = gl_Position * 0.5 + vec4(0.5, 0.5, 0, 0.5);\n"
                          "    gl_FrontColor = vec4(1.0);"
                        : "");
}
