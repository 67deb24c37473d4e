#include "cli/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char blanks[] = " \t";

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static bool is_line_end(const char *at)
{
    const char c = at[at[0] == '\\' && at[1]]; /* a shell's line continuation counts too */
    return c == '\0' || c == '\n' || c == '\r';
}

static bool is_option(const char *at)
{
    return at[0] == '-' && (at[1] == '-' || isalpha((unsigned char)at[1]));
}

static const char *skip_space(const char *at)
{
    while (*at && (strchr(blanks, *at) || *at == '#' || is_line_end(at)))
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    return at;
}

/* Each copy_ function writes to `*out`, advances `*out`, and returns where it stopped reading. */

static const char *copy_bare(const char *at, char **out)
{
    while (!is_line_end(at)) {
        const char *next = at + strspn(at, blanks);
        if (next > at && (is_line_end(next) || is_option(next) || *next == '#' || *next == '@'))
            break;
        do
            *(*out)++ = *at++;
        while (at < next);
    }
    return at;
}

/* NULL if a quote is left open. */
static const char *copy_quoted(const char *at, char **out)
{
    for (char quote = 0; quote || !(is_line_end(at) || strchr(blanks, *at)); at++) {
        if (!*at)
            return NULL;
        if (*at == '\\' && (quote ? quote == '"' && at[1] == '"' : is_quote(at[1])))
            *(*out)++ = *++at;
        else if (*at == quote)
            quote = 0;
        else if (!quote && is_quote(*at))
            quote = *at;
        else
            *(*out)++ = *at;
    }
    return at;
}

static const char *copy_word(const char *at, char **out)
{
    if (is_option(at) || *at == '@') {
        char last = 0;
        while (last != '=' && last != '@' && !is_line_end(at) && !strchr(blanks, *at))
            last = *(*out)++ = *at++;
        if (last != '=' && last != '@')
            return at;
    }
    return is_quote(*at) ? copy_quoted(at, out) : copy_bare(at, out);
}

bool words_split(const char *text, TextList *words, Error *error)
{
    char *word = memory_alloc(strlen(text) + 1, 1, error);
    bool ok = word != NULL;
    for (const char *at = text; ok && *(at = skip_space(at));) {
        char *end = word;
        const char *after = copy_word(at, &end);
        *end = '\0';
        ok = after ? text_list_add(words, text_format(error, "%s", word), error)
                   : FAIL(error, "a quote is never closed, at: %.40s", at);
        at = after;
    }
    free(word);
    return ok;
}

void words_unify_spaces(char *text)
{
    bool quoted = false;
    char *out = text;
    for (const char *at = text; *at; at++) {
        quoted = !is_line_end(at) && (quoted || is_quote(*at));
        const bool no_break = !quoted && strncmp(at, "\xC2\xA0", 2) == 0;
        *out++ = (char)(no_break ? ' ' : *at);
        at += no_break;
    }
    *out = '\0';
}

void word_write(FILE *stream, const char *word)
{
    bool plain = *word && !is_option(word);
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+.,/:", *c));
    if (plain) {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            fputs("'\\'", stream);
        fputc(*c, stream);
    }
    fputc('\'', stream);
}

bool words_include(const char *list, const char *word)
{
    for (char item[32]; *list; list += strspn(list, " ")) {
        const size_t length = strcspn(list, " ");
        snprintf(item, sizeof item, "%.*s", (int)length, list);
        if (text_same(item, word))
            return true;
        list += length;
    }
    return false;
}
