#include "cli/command_line.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/words.h"
#include "files/input.h"
#include "files/sky/faces.h"

enum { FILE_LIMIT = 64 }; /* on one command line; stops an option file that names itself */

typedef struct {
    const OptionGroup *groups;
    void *values;
    Parsed *parsed;
    int files_read;
    int protected_count; /* this many options at the start of parsed->set keep their values */
    bool as_defaults, built_in, in_version_1;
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
            const bool starts_alike = is_long && option->name[0] == name[2]; /* settles a tie */
            if (is_long && distance < 3 && distance < nearest_distance + starts_alike) {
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

/* Whether one of the first `count` options that were set has a name in the list. */
static bool any_is_set(const Parsed *parsed, int count, const char *names)
{
    for (int i = 0; names && i < count; i++)
        if (words_include(names, parsed->set[i]->name))
            return true;
    return false;
}

bool parsed_was_typed(const Parsed *parsed, const char *name)
{
    for (int i = 0; i < parsed->set_count; i++)
        if (parsed->typed[i] && strcmp(parsed->set[i]->name, name) == 0)
            return true;
    return false;
}

/* A path is taken from beside the option file, and a built-in name stays as it is. */
static char *path_of(const Option *option, const char *file, const char *text, Error *error)
{
    char *path = path_beside(file, text, error);
    if (!path || choices_find(option->choices, text) < 0)
        return path;
    const bool is_users = option->folders_first && system_status(path).kind == FILE_FOLDER;
    char *name = text_format(error, is_users ? "%s/" : "%s", is_users ? path : text);
    free(path);
    return name;
}

/* Also protects the file from being overwritten, even if a later option overrules this one. */
static const char *path_take(const Parser *parser, const Words *words, const Option *option,
                             const char *text, Error *error)
{
    if (!*text) {
        error_set(error, "the name is empty");
        return NULL;
    }
    char *path = parser->built_in ? text_format(error, "%s", text)
                                  : path_of(option, words->file, text, error);
    const bool ok =
        text_list_add(&parser->parsed->strings, path, error) &&
        (strcmp(option->name, "output") == 0 ||
         (input_protect(path, error) && (!option->folders_first || faces_protect(path, error))));
    return ok ? path : NULL;
}

static bool value_store(Parser *parser, const Words *words, const Option *option, const char *text,
                        void *values, Error *error)
{
    Parsed *parsed = parser->parsed;
    if ((option->kind == OPTION_PATH || option->kind == OPTION_PATHS) &&
        !(text = path_take(parser, words, option, text, error)))
        return false;
    if (any_is_set(parsed, parser->protected_count, option->name) ||
        (!parser->in_version_1 && any_is_set(parsed, parser->protected_count, option->yields_to)))
        return true;
    int index = 0;
    while (index < parsed->set_count && parsed->set[index] != option)
        index++;
    assert(index < OPTION_LIMIT);
    parsed->set_count += index == parsed->set_count;
    parsed->set[index] = option;
    parsed->typed[index] = !parser->as_defaults && !parser->in_version_1;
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
    if (!option && parser->built_in) { /* its value follows, and is no operand */
        words->next += words->next < words->end && strncmp(*words->next, "--", 2) != 0;
        return true;
    }
    if (!option)
        return false;
    if (option->kind == OPTION_FLAG)
        return text ? FAIL(error, "%s: takes no value", name)
                    : value_store(parser, words, option, "", values, error);
    if (!text && words->next == words->end)
        return FAIL(error, "%s: needs a value: %s", name, option->value);
    return value_store(parser, words, option, text ? text : *words->next++, values, error) ||
           FAIL_IN(error, name);
}

static bool words_parse(Parser *parser, Words words, Error *error);

static bool text_parse(Parser *parser, const char *text, const char *file, Error *error)
{
    TextList list = {0};
    const bool ok =
        words_split(text, &list, error) &&
        (list.count == 0 ||
         words_parse(parser, (Words){list.items, list.items + list.count, file}, error));
    text_list_free(&list);
    return ok;
}

/* The version in the first line, or 0. Letter case and spacing do not matter. */
static long file_version(const char *text)
{
    text += strspn(text, " \t\r\n");
    for (const char *letter = OPTION_FILE_HEADING; *letter; letter++) {
        text += strspn(text, " \t");
        if (*letter != ' ' && tolower((unsigned char)*text++) != *letter)
            return 0;
    }
    return strtol(text, NULL, 10);
}

static bool file_parse(Parser *parser, const char *path, Error *error)
{
    if (++parser->files_read > FILE_LIMIT)
        return FAIL(error, "more than %d option files; does one name itself?", FILE_LIMIT);
    char *text = input_read_text(path, error);
    if (!text)
        return false;
    words_unify_spaces(text);
    const long version = file_version(text);
    const bool was_in_version_1 = parser->in_version_1;
    parser->in_version_1 = version == 1;
    parser->parsed->has_version_1 |= version == 1;
    bool ok = version <= OPTION_FILE_VERSION ||
              FAIL(error, "has version %ld, so a later embm than this one saved it", version);
    if (ok && version == OPTION_FILE_VERSION && !parser->as_defaults)
        ok = text_list_add(&parser->parsed->saved_files, text_format(error, "%s", path), error);
    else
        ok = ok && text_parse(parser, text, path, error);
    if (!ok && parser->files_read <= FILE_LIMIT)
        error_prefix(error, path);
    parser->in_version_1 = was_in_version_1;
    free(text);
    return ok;
}

static bool words_parse(Parser *parser, Words words, Error *error)
{
    bool ok = true, options_ended = false;
    while (ok && words.next < words.end) {
        const char *word = *words.next++;
        if (options_ended || (word[0] != '-' && word[0] != '@') || !word[1]) {
            ok = parser->as_defaults ? FAIL(error, "'%s' needs an option before it", word)
                                     : text_list_add(&parser->parsed->operands,
                                                     path_beside(words.file, word, error), error);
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

bool options_parse_typed(const OptionGroup *groups, void *values, int count, char *const *words,
                         Parsed *parsed, Error *error)
{
    Parser parser = {.groups = groups, .values = values, .parsed = parsed};
    return words_parse(&parser, (Words){words, words + count, ""}, error);
}

bool options_parse_saved(const OptionGroup *groups, void *values, Parsed *parsed, Error *error)
{
    for (size_t i = parsed->saved_files.count; i > 0; i--) /* so that a later file wins */
        if (!options_default_to_file(groups, values, parsed->saved_files.items[i - 1], parsed,
                                     error))
            return false;
    return true;
}

bool options_parse(const OptionGroup *groups, void *values, int count, char *const *words,
                   Parsed *parsed, Error *error)
{
    return options_parse_typed(groups, values, count, words, parsed, error) &&
           options_parse_saved(groups, values, parsed, error);
}

static Parser parser_of_defaults(const OptionGroup *groups, void *values, Parsed *parsed)
{
    return (Parser){.groups = groups,
                    .values = values,
                    .parsed = parsed,
                    .protected_count = parsed->set_count,
                    .as_defaults = true};
}

bool options_default_to_file(const OptionGroup *groups, void *values, const char *path,
                             Parsed *parsed, Error *error)
{
    Parser parser = parser_of_defaults(groups, values, parsed);
    return file_parse(&parser, path, error);
}

bool options_default_to_text(const OptionGroup *groups, void *values, const char *text,
                             Parsed *parsed, Error *error)
{
    Parser parser = parser_of_defaults(groups, values, parsed);
    parser.built_in = true;
    parser.in_version_1 = file_version(text) == 1;
    return text_parse(&parser, text, "", error);
}

void parsed_free(Parsed *parsed)
{
    text_list_free(&parsed->operands);
    text_list_free(&parsed->strings);
    text_list_free(&parsed->saved_files);
    *parsed = (Parsed){0};
}
