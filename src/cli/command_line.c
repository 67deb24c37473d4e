#include "cli/command_line.h"

#include <stdlib.h>
#include <string.h>

#include "cli/words.h"
#include "files/input.h"

enum { FILE_LIMIT = 64 }; /* on one command line, so that a file that names itself ends */

typedef struct {
    const OptionGroup *groups;
    void *values;
    Parsed *parsed;
    int files_read;
} Parser;

/* The words of the command line, or of one file. */
typedef struct {
    char *const *next, *const *end;
    const char *file; /* "" for the command line */
} Words;

/* Levenshtein's distance, over the first letters of each. */
static int spelling_distance(const char *a, const char *b)
{
    int row[32], length = 0;
    for (row[0] = 0; b[length] && length < 31; length++)
        row[length + 1] = length + 1;
    for (int i = 0; a[i] && i < 31; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int replaced = diagonal + (a[i] != b[j - 1]);
            const int shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[length];
}

/* Here and below, `name` has its dashes. */
static bool option_is(const Option *option, const char *name)
{
    return name[1] == '-' ? strcmp(name + 2, option->name) == 0 : name[1] == option->letter;
}

bool options_include(const OptionGroup *groups, const char *name)
{
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            if (option_is(option, name))
                return true;
    return false;
}

static const Option *option_find(const Parser *parser, const char *name, void **values,
                                 Error *error)
{
    const bool is_long = name[1] == '-';
    const Option *nearest = NULL;
    int nearest_distance = 3;
    for (const OptionGroup *group = parser->groups; group->options; group++) {
        for (const Option *option = group->options; option->name; option++) {
            *values = (char *)parser->values + group->offset;
            if (option_is(option, name))
                return option;
            const bool begins = strlen(name) > 4 && strstr(option->name, name + 2) == option->name;
            const int distance = begins ? 0 : spelling_distance(name + 2, option->name);
            if (is_long && distance < nearest_distance) {
                nearest = option;
                nearest_distance = distance;
            }
        }
    }
    snprintf(parser->parsed->unknown, sizeof parser->parsed->unknown, "%.63s", name);
    if (nearest)
        error_set(error, "%s: unknown option; did you mean --%s?", name, nearest->name);
    else
        error_set(error, "%s: unknown option for this command; see --help", name);
    return NULL;
}

static bool value_store(Parser *parser, const Words *words, const Option *option, const char *text,
                        void *values, Error *error)
{
    if (option->kind == OPTION_PATH || option->kind == OPTION_PATHS) {
        if (!*text)
            return FAIL(error, "the name is empty");
        const bool built_in = choices_find(option->choices, text) >= 0;
        TextList *strings = &parser->parsed->strings;
        if (!text_list_add(strings, path_beside(built_in ? "" : words->file, text, error), error))
            return false;
        text = strings->items[strings->count - 1];
    }
    return option_parse(option, text, values, error);
}

/* Takes --name, --name=value, --name value, -n value or -nvalue. */
static bool option_take(Parser *parser, Words *words, const char *word, Error *error)
{
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *text = word[length] ? word + length + (word[1] == '-') : NULL;
    char name[128] = {0};
    snprintf(name, sizeof name, "%.*s", (int)length, word);

    void *values = NULL;
    const Option *option = option_find(parser, name, &values, error);
    if (!option)
        return false;
    if (option->kind == OPTION_FLAG)
        return text ? FAIL(error, "%s: takes no value", name)
                    : option_parse(option, "", values, error);
    if (!text && words->next == words->end)
        return FAIL(error, "%s: needs a value: %s", name, option->value);
    return value_store(parser, words, option, text ? text : *words->next++, values, error) ||
           FAIL_IN(error, name);
}

static bool words_parse(Parser *parser, Words words, Error *error);

static bool file_parse(Parser *parser, const char *path, Error *error)
{
    if (++parser->files_read > FILE_LIMIT)
        return FAIL(error, "more than %d option files; does one name itself?", FILE_LIMIT);
    char *text = input_read_text(path, error);
    if (!text)
        return false;
    TextList list = {0};
    const bool ok =
        words_split(text, &list, error) &&
        (list.count == 0 ||
         words_parse(parser, (Words){list.items, list.items + list.count, path}, error));
    if (!ok && parser->files_read <= FILE_LIMIT)
        error_prefix(error, path);
    text_list_free(&list);
    free(text);
    return ok;
}

static bool words_parse(Parser *parser, Words words, Error *error)
{
    bool ok = true, options_ended = false;
    while (ok && words.next < words.end) {
        const char *word = *words.next++;
        if (options_ended || (word[0] != '-' && word[0] != '@') || !word[1]) {
            ok = text_list_add(&parser->parsed->operands, path_beside(words.file, word, error),
                               error);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (word[0] == '@') {
            char *path = path_beside(words.file, word + 1, error);
            ok = path && file_parse(parser, path, error);
            free(path);
        } else {
            ok = option_take(parser, &words, word, error);
        }
    }
    return ok;
}

bool options_parse(const OptionGroup *groups, void *values, int count, char *const *words,
                   Parsed *parsed, Error *error)
{
    Parser parser = {.groups = groups, .values = values, .parsed = parsed};
    return words_parse(&parser, (Words){words, words + count, ""}, error);
}

void parsed_free(Parsed *parsed)
{
    text_list_free(&parsed->operands);
    text_list_free(&parsed->strings);
}

static void option_write(FILE *stream, const Option *option, const char *value, Quoting quoting)
{
    fprintf(stream, "%s--%s", quoting == QUOTE_FOR_SHELL ? " " : "", option->name);
    if (value) {
        fputc(' ', stream);
        word_write(stream, value);
    }
    if (quoting == QUOTE_FOR_FILE)
        fputc('\n', stream);
}

static void option_write_change(FILE *stream, const Option *option, const char *values,
                                const char *defaults, Quoting quoting)
{
    const void *field = values + option->offset;
    char text[1024], default_text[sizeof text];
    if (option->kind == OPTION_FLAG) {
        if (*(const bool *)field)
            option_write(stream, option, NULL, quoting);
    } else if (option->kind == OPTION_PATH) {
        if (*(const char *const *)field)
            option_write(stream, option, *(const char *const *)field, quoting);
    } else if (option->kind == OPTION_PATHS) {
        const PathList *list = field;
        for (int i = 0; i < list->count; i++)
            option_write(stream, option, list->items[i], quoting);
    } else if (option_format(option, values, text, sizeof text)) {
        option_format(option, defaults, default_text, sizeof default_text);
        if (strcmp(text, default_text) != 0)
            option_write(stream, option, text, quoting);
    }
}

void options_write(FILE *stream, const OptionGroup *groups, const void *values,
                   const void *defaults, Quoting quoting)
{
    if (quoting == QUOTE_FOR_FILE)
        fputs("# embm options, version 1\n", stream);
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            option_write_change(stream, option, (const char *)values + group->offset,
                                (const char *)defaults + group->offset, quoting);
}
