#include "edits.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "../support/support.h"
#include "base/memory.h"

enum { EDIT_LIMIT = 20000, TOKEN_LIMIT = 1000 };

const char *const source_paths[] = {"examples/gl33.c", "shaders/glsl330/embm.vert",
                                    "shaders/glsl330/embm.frag"};

/* ---- Where a line lies ---- */

/* A wrong matrix or vertex may draw something else, or nothing. */
#define GEOMETRY " draw camera "
#define LIBERTY ""

/* A line's place is its function; or in the fragment shader, the numbered comment above it. The
 * first row with that place and a word of the line gives the stages. Other places are not edited.
 */
static const struct {
    const char *place, *word, *stages;
} rules[] = {
    {"height_at", "", " map "},
    {"make_normal_map", "glTexParameteri", LIBERTY},
    {"make_normal_map", "", " map "},
    {"make_cube_map", "glTexParameteri", LIBERTY},
    {"make_cube_map", "SEAMLESS", LIBERTY},
    {"make_cube_map", "", " room "},
    {"add_vertex", ".tangent", " basis "},
    {"add_vertex", ".normal", " basis "},
    {"add_vertex", ".uv", " uv "},
    {"add_vertex", "float u =", GEOMETRY "uv "},
    {"add_vertex", "float around =", GEOMETRY "uv "},
    {"add_vertex", "float x =", GEOMETRY "basis "},
    {"add_vertex", "", GEOMETRY},
    {"set_attribute", "", GEOMETRY "uv basis "},
    {"make_ball", "(TANGENT", " basis "},
    {"make_ball", "(NORMAL", " basis "},
    {"make_ball", "(UV", " uv "},
    {"make_ball", "", GEOMETRY},
    {"link_program", "normalMap", " map draw "}, /* GL refuses two kinds of sampler on one unit */
    {"link_program", "environment", " room draw "},
    {"link_program", "", " draw "},
    {"make_programs", "Shading", " shading room draw "},
    {"make_programs", "", GEOMETRY},
    {"set_block", "", GEOMETRY "shading room "},
    {"set_shading", "GLfloat", " shading room "},
    {"set_shading", "set_block", " shading room "},
    {"set_shading", "eye_to_cube", " room "},
    {"set_shading", "", " shading "},
    {"set_up", "make_normal_map", " map "},
    {"set_up", "make_cube_map", " room "},
    {"set_up", "set_shading", " shading room "},
    {"set_up", "", " draw "},
    {"multiply", "", GEOMETRY},
    {"set_matrices", "matrices =", GEOMETRY "uv basis reflection "},
    {"set_matrices", "uv_matrix", " uv "},
    {"set_matrices", "GLfloat normal_matrix", " basis uv "},
    {"set_matrices", "normal_matrix", " basis "},
    {"set_matrices", "", GEOMETRY},
    {"draw_ball", "", GEOMETRY},
    {"draw_room", "", " room camera "},
    {"display", "draw_room", " room "},
    {"display", "", " draw "},
    {"reshape", "", GEOMETRY},

    {"embm.vert", "gl_Position", GEOMETRY},
    {"embm.vert", "position =", " reflection shading "}, /* L starts there too */
    {"embm.vert", "uv =", " uv "},
    {"embm.vert", "", " basis "},

    {"1.", "", " map "},
    {"2.", "", " basis "},
    {"3.", "", " reflection "},
    {"4.", "", " room "},
    {"5.", "", " shading "},
};

static const char *stages_of(const char *place, const char *line)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].place, place) == 0 && strstr(line, rules[i].word))
            return rules[i].stages;
    return NULL;
}

/* ---- Tokens ---- */

typedef enum { NUMBER, VARIABLE, CONSTANT, CALL, MEMBER, KEYWORD, SIGN } Kind;

typedef struct {
    const char *at, *text;
    Kind kind;
    const char *place;
} Token;

static Kind word_kind(const char *at, const char *word)
{
    static const char keywords[] = " const else float for if int return sizeof static struct void "
                                   "char unsigned Matrix Vertex vec3 ";
    if (strstr(keywords, format(" %s ", word)) || (word[0] == 'G' && islower(word[2])))
        return KEYWORD;
    return at[-1] == '.'                          ? MEMBER
           : at[strlen(word)] == '('              ? CALL
           : isupper(word[0]) && isupper(word[1]) ? CONSTANT
                                                  : VARIABLE;
}

/* Splits a function's body, without its comments and strings. */
static int body_split(const char *at, const char *place, Token *tokens)
{
    int count = 0;
    for (const char *end = strstr(at, "\n}"); at < end;) {
        size_t length = 1;
        if (strncmp(at, "// ", 3) == 0 && isdigit(at[3]))
            place = format("%.2s", at + 3);
        if (strncmp(at, "/*", 2) == 0 || strncmp(at, "//", 2) == 0 || *at == '#' || *at == '"') {
            const char *close = *at == '"' ? "\"" : at[1] == '*' ? "*/" : "\n";
            at = strstr(at + 1, close) + strlen(close);
            continue;
        }
        const bool word = isalnum(*at) || *at == '_';
        while (word &&
               (isalnum(at[length]) || at[length] == '_' || (isdigit(*at) && at[length] == '.')))
            length++;
        if (!isspace(*at)) {
            const char *text = format("%.*s", (int)length, at);
            assert_true(count < TOKEN_LIMIT);
            tokens[count++] = (Token){at, text,
                                      !word          ? SIGN
                                      : isdigit(*at) ? NUMBER
                                                     : word_kind(at, text),
                                      place};
        }
        at += length;
    }
    return count;
}

/* ---- Edits ---- */

typedef struct {
    Edit *edits;
    int count, source;
    const char *text;
} List;

static void edit_add(List *list, const Token *token, size_t length, const char *replacement)
{
    const char *start = token->at, *end = token->at + length;
    int line = 1;
    for (const char *c = list->text; c < token->at; c++)
        line += *c == '\n';
    while (start[-1] != '\n')
        start--;
    start += strspn(start, " ");
    const char *stages = stages_of(token->place, format("%.*s", (int)strcspn(start, "\n"), start));
    if (!stages)
        return;
    const char *story = format("%s: %.*s[%.*s -> %s]%.*s", token->place, (int)(token->at - start),
                               start, (int)strcspn(format("%.*s", (int)length, token->at), "\n"),
                               token->at, replacement, (int)strcspn(end, "\n"), end);
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (const char *c = story; *c; c++)
        hash = (hash ^ (uint8_t)*c) * 16777619U;
    assert_true(list->count < EDIT_LIMIT);
    list->edits[list->count++] =
        (Edit){list->source, line, (size_t)(token->at - list->text), length, replacement, stages,
               story,        hash};
}

static void token_replace(List *list, const Token *token, const char *replacement)
{
    if (strcmp(token->text, replacement) != 0)
        edit_add(list, token, strlen(token->text), replacement);
}

static void number_edit(List *list, const Token *token)
{
    const double value = strtod(token->text, NULL);
    const double others[] = {0, -value, value + 1, 2 * value, value / 2};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] != value && (i < 3 || value != 1 || i == 4))
            token_replace(list, token,
                          strchr(token->text, '.') || others[i] != (int)others[i]
                              ? format("(%#.4g)", others[i])
                              : format("(%d)", (int)others[i]));
}

/* Each other name of its kind in the function, once. */
static void name_edit(List *list, const Token *tokens, int count, const Token *token)
{
    for (const Token *other = tokens; other < tokens + count; other++) {
        bool is_first = other->kind == token->kind;
        for (const Token *earlier = tokens; earlier < other; earlier++)
            is_first = is_first && strcmp(earlier->text, other->text) != 0;
        if (is_first && (token->kind != CALL || strlen(other->text) == strlen(token->text)))
            token_replace(list, token, other->text);
    }
}

static void swizzle_edit(List *list, const Token *token)
{
    static const char *const swizzles[] = {".yxz", ".xzy", ".zyx", ".xyx", ".yzx", ".yx", ".xx"};
    for (size_t i = 0; i < COUNT_OF(swizzles); i++)
        if (token->kind == VARIABLE || strlen(swizzles[i] + 1) == strlen(token->text))
            token_replace(list, token, format("%s%s", token->text, swizzles[i]));
}

static bool is_one_of(const Token *token, const char *signs)
{
    return token->kind == SIGN && strchr(signs, *token->text);
}

static void body_edit(List *list, const Token *tokens, int count)
{
    const bool glsl = list->source != SOURCE_C;
    for (const Token *t = tokens + 1; t + 2 < tokens + count; t++) {
        /* A statement that declares nothing and begins a line. */
        if (t->kind != KEYWORD && t->kind != SIGN && is_one_of(t - 1, ";{})") &&
            strncmp(t->at - 2, "  ", 2) == 0)
            edit_add(list, t, strcspn(t->at, ";"), "");
        if (t->kind == NUMBER)
            number_edit(list, t);
        const bool is_operand = t[-1].kind != KEYWORD && !is_one_of(t + 1, "=");
        if (is_operand && (t->kind == VARIABLE || t->kind == CONSTANT || t->kind == CALL))
            name_edit(list, tokens, count, t);
        if (is_operand && t->kind == VARIABLE)
            token_replace(list, t, format("(-%s)", t->text));
        if (glsl && is_operand && (t->kind == VARIABLE || t->kind == MEMBER))
            swizzle_edit(list, t);
        if (t->kind == CALL && !is_one_of(t - 1, ";{}"))
            token_replace(list, t, "");
        if (is_one_of(t, "+-*/") && !is_one_of(t + 1, "+=") && !is_one_of(t - 1, "+")) {
            token_replace(list, t, *t->text == '-' ? "+" : "-");
            token_replace(list, t, *t->text == '*' ? "/" : "*");
        }
        if (t->kind == VARIABLE && is_one_of(t + 1, "*-/,") && t[2].kind == VARIABLE)
            edit_add(list, t, (size_t)(t[2].at - t->at) + strlen(t[2].text),
                     format("%s %s %s", t[2].text, t[1].text, t->text));
    }
}

const Edit *edits_list(char *const texts[SOURCE_COUNT], int *count)
{
    static Edit edits[EDIT_LIMIT];
    static Token tokens[TOKEN_LIMIT];
    List list = {.edits = edits};
    for (; list.source < SOURCE_COUNT; list.source++) {
        list.text = texts[list.source];
        for (const char *body = list.text; (body = strstr(body, ")\n{")); body++) {
            const char *open = body, *name;
            while (*open != '(')
                open--;
            for (name = open; name[-1] != ' ' && name[-1] != '*';)
                name--;
            const char *place = list.source == SOURCE_C
                                    ? format("%.*s", (int)(open - name), name)
                                    : strrchr(source_paths[list.source], '/') + 1;
            const int length = body_split(body + 2, place, tokens);
            body_edit(&list, tokens, length);
        }
    }

    /* A rule for a place that has gone would leave its lines untested. */
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        bool used = false;
        for (int k = 0; k < list.count; k++)
            used = used || strncmp(edits[k].story, rules[i].place, strlen(rules[i].place)) == 0;
        assert_that(used, "no line lies in %s", rules[i].place);
    }
    *count = list.count;
    return edits;
}
