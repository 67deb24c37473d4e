/* A whole command line: from words and option files into values, and back.
 *
 * An option file whose first line says "version 2" was saved with every value spelled out. So that
 * it does not undo the rest of the command line, it counts as defaults: wherever it is named, it
 * sets only the options that were not given. Any other file counts as words typed in its place. */
#ifndef EMBM_CLI_COMMAND_LINE_H
#define EMBM_CLI_COMMAND_LINE_H

#include <stdio.h>

#include "base/options.h"

#define OPTION_FILE_HEADING "# embm options, version "

enum { OPTION_FILE_VERSION = 2, OPTION_LIMIT = 128 };

typedef struct {
    const char *title;     /* NULL continues the group before */
    const Option *options; /* NULL ends a list of groups */
    size_t offset;         /* of the table's struct, in the program's arguments */
} OptionGroup;

/* What parsing found, besides the values. All zeros is empty. */
typedef struct {
    TextList operands;
    TextList strings; /* the paths that the options point to */
    char unknown[64]; /* the option that parsing failed on, if it is in no table */

    /* The options that have a value. A value is typed unless it came from a scene, or from a file
     * that embm saved. */
    const Option *set[OPTION_LIMIT];
    bool typed[OPTION_LIMIT];
    int set_count;

    TextList saved_files; /* the option files of version 2 */
    bool has_version_1;   /* one of the option files was saved by embm 1.0 */
} Parsed;

/* Parses GNU-style words, and the files that @FILE words name, into `values`. Files of version 2
 * are only noted. A further call adds more words. */
bool options_parse_typed(const OptionGroup *groups, void *values, int count, char *const *words,
                         Parsed *parsed, Error *error);

/* Reads the files of version 2 that options_parse_typed() has noted. */
bool options_parse_saved(const OptionGroup *groups, void *values, Parsed *parsed, Error *error);

/* options_parse_typed(), and then options_parse_saved(). */
bool options_parse(const OptionGroup *groups, void *values, int count, char *const *words,
                   Parsed *parsed, Error *error);

/* These two set only the options that have no value yet. A built-in text may hold options that are
 * in none of the groups, which are passed over. Option.yields_to does not apply to a file or a text
 * of version 1. */
bool options_default_to_file(const OptionGroup *groups, void *values, const char *path,
                             Parsed *parsed, Error *error);
bool options_default_to_text(const OptionGroup *groups, void *values, const char *text,
                             Parsed *parsed, Error *error);

void parsed_free(Parsed *parsed);

/* Whether the user typed this option. `name` has no dashes. */
bool parsed_was_typed(const Parsed *parsed, const char *name);

/* `name` has its dashes. */
bool options_include(const OptionGroup *groups, const char *name);

typedef enum { QUOTE_FOR_SHELL, QUOTE_FOR_FILE } Quoting;

/* For a POSIX shell, writes the options whose values differ from `defaults`, each after a space.
 * For a file, writes every option that has a value, one a line. Parsing either gives `values`
 * again. */
void options_write(FILE *stream, const OptionGroup *groups, const void *values,
                   const void *defaults, Quoting quoting);

#endif
