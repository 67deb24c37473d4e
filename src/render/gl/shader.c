#include "render/gl/shader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { LOG_SIZE = 4096, ERRORS_SHOWN = 3 };

const char *shader_skip_comments(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *block_end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (block_end)
            at = block_end + 2;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else
            return at;
    }
}

bool shader_has_word(const char *text, const char *word)
{
    for (const char *at = shader_skip_comments(text); *at; at = shader_skip_comments(at + 1))
        if (strncmp(at, word, strlen(word)) == 0)
            return true;
    return false;
}

ShaderVersion shader_version(const char *text)
{
    const char *line = shader_skip_comments(text);
    const char *word = *line == '#' ? line + 1 + strspn(line + 1, " \t") : "";
    if (strncmp(word, "version", 7) != 0)
        return (ShaderVersion){.number = 110};

    char *profile = NULL;
    const long number = strtol(word + 7, &profile, 10);
    profile += strspn(profile, " \t");
    const char *end = profile + strcspn(profile, "\n");
    const bool es = number == 100 || strncmp(profile, "es", 2) == 0;
    const bool core = number >= 140 && strncmp(profile, "compatibility", 13) != 0;
    return (ShaderVersion){
        .number = number > 0 && number < 1000 ? (int)number : 0,
        .api = es     ? API_ES
               : core ? API_CORE
                      : API_COMPATIBILITY,
        .line_start = (int)(line - text),
        .line_end = (int)(end - text) + (*end == '\n'),
    };
}

/* ES allows no declaration before an #extension line. Returns where the last such line ends, or
 * the #if that it stands in; `text` itself if there is none. */
static const char *extensions_end(const char *text)
{
    const char *end = text;
    int depth = 0;
    bool seen = false;
    for (const char *at = text; *(at = shader_skip_comments(at)) == '#';) {
        const char *word = at + 1 + strspn(at + 1, " \t");
        depth += (strncmp(word, "if", 2) == 0) - (strncmp(word, "endif", 5) == 0);
        seen |= strncmp(word, "extension", 9) == 0;
        at += strcspn(at, "\n");
        if (seen && depth == 0 && *at)
            end = at + 1, seen = false;
    }
    return end;
}

static int line_count(const char *text, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

/* Reads the line number from one line of a compiler's log: "0:12(5):" from Mesa, "0(12) :" from
 * NVIDIA, or "ERROR: 0:12:" from others. Returns the message after the number, or NULL. */
static const char *log_place(const char *line, long *number)
{
    const char *zero = strncmp(line, "ERROR: ", 7) == 0 ? line + 7 : line;
    if (zero[0] != '0' || (zero[1] != ':' && zero[1] != '(') || !isdigit((unsigned char)zero[2]))
        return NULL;
    char *rest = NULL;
    *number = strtol(zero + 2, &rest, 10);
    rest += strcspn(rest, ":");
    return rest + strspn(rest, ": ");
}

/* How the driver's line numbers differ from the file's. Drivers disagree on what #line means, so we
 * correct the numbers ourselves. */
typedef struct {
    int all;         /* every line has moved down by this many */
    int after, more; /* the file's lines after line `after` have moved by `more` besides */
} LineShift;

static long line_in_file(long number, LineShift shift)
{
    const long line = number - shift.all;
    return line > shift.after + shift.more ? line - shift.more : line > 0 ? line : number;
}

static void log_to_error(char *log, const char *name, LineShift shift, Error *error)
{
    char text[sizeof error->message] = "";
    int shown = 0;
    for (char *line = strtok(log, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        long number = 0;
        const char *message = log_place(line, &number);
        if ((message && strncmp(message, "warning", 7) == 0) || shown++ >= ERRORS_SHOWN)
            continue;
        text_append(text, sizeof text, "%s%s", *text ? "; " : "", name);
        if (message)
            text_append(text, sizeof text, ":%ld", line_in_file(number, shift));
        text_append(text, sizeof text, ": %s", message ? message : line);
    }
    if (shown)
        error_set(error, "%s", text);
    else
        error_set(error, "%s: the driver refuses it and gives no reason", name);
}

/* Some drivers refuse bytes that are not ASCII, even in a comment. Outside a comment, '$' is as
 * much an error as the byte that it replaces. */
static void non_ascii_replace(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text >= 0x80)
            *text = '$';
}

static bool shader_attach(GLuint program, GLenum stage, const ShaderSource *source, Error *error)
{
    const char *file = source->file.text;
    if (!strstr(file, "main")) /* NVIDIA's driver links an empty file, and draws nonsense */
        return FAIL(error, "%s: has no main()", source->file.name);

    /* The version line goes first: ES allows nothing before it, not even a comment. */
    const ShaderVersion own = shader_version(file);
    const char *version = source->version ? source->version : file + own.line_start;
    const int length = source->version ? (int)strlen(version) : own.line_end - own.line_start;
    const char *before = source->before ? source->before : "";
    const char *rest = file + own.line_end, *body = extensions_end(rest);
    char *text =
        text_format(error, "%.*s%.*s%s%s", length, version, (int)(body - rest), rest, before, body);
    if (!text)
        return false;
    const LineShift shift = {.all = line_count(version, (size_t)length) -
                                    line_count(file, (size_t)own.line_end),
                             .after = line_count(file, (size_t)(body - file)),
                             .more = line_count(before, strlen(before))};
    non_ascii_replace(text);

    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const GLchar *const *)&text, NULL);
    glCompileShader(shader);
    free(text);

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[LOG_SIZE] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        log_to_error(log, source->file.name, shift, error);
    }
    glDeleteShader(shader);
    return compiled;
}

GLuint shader_link(const ShaderSource *vertex, const ShaderSource *fragment, Error *error)
{
    static const char *const attribute_names[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_POSITION] = "vertex", [ATTRIBUTE_TANGENT] = "tangent",
        [ATTRIBUTE_NORMAL] = "normal",   [ATTRIBUTE_UV] = "texCoord",
        [ATTRIBUTE_UV2] = "texCoord2",   [ATTRIBUTE_COLOR] = "vertexColor"};
    const GLuint program = glCreateProgram();
    GLint linked = GL_FALSE;
    if (shader_attach(program, GL_VERTEX_SHADER, vertex, error) &&
        shader_attach(program, GL_FRAGMENT_SHADER, fragment, error)) {
        glBindAttribLocation(program, ATTRIBUTE_POSITION, "corner");
        for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++)
            glBindAttribLocation(program, i, attribute_names[i]);
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (!linked) {
            char log[LOG_SIZE] = "";
            glGetProgramInfoLog(program, sizeof log, NULL, log);
            log_to_error(log, fragment->file.name, (LineShift){0}, error);
        }
    }
    if (!linked)
        glDeleteProgram(program);
    return linked ? program : 0;
}
