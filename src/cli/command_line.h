/* A whole command line: from words and option files into values, and back. */
#ifndef EMBM_CLI_COMMAND_LINE_H
#define EMBM_CLI_COMMAND_LINE_H

#include <stdio.h>

#include "base/options.h"

typedef struct {
    const char *title;     /* NULL continues the group before */
    const Option *options; /* NULL ends a list of groups */
    size_t offset;         /* of the table's struct, in the program's arguments */
} OptionGroup;

/* What a command line holds besides options. */
typedef struct {
    TextList operands;
    TextList strings; /* the paths that the options point to */
    char unknown[64]; /* the option that parsing failed on, if it is in no table */
} Parsed;

/* Parses GNU-style words, and the files that @FILE words name, into `values`. */
bool options_parse(const OptionGroup *groups, void *values, int count, char *const *words,
                   Parsed *parsed, Error *error);
void parsed_free(Parsed *parsed);

/* `name` has its dashes. */
bool options_include(const OptionGroup *groups, const char *name);

typedef enum { QUOTE_FOR_SHELL, QUOTE_FOR_FILE } Quoting;

/* Writes the options whose values differ from `defaults`: each after a space for a POSIX shell, or
 * one a line as an option file. Parsing them gives `values` again, exactly. */
void options_write(FILE *stream, const OptionGroup *groups, const void *values,
                   const void *defaults, Quoting quoting);

#endif
