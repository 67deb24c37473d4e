/* A program is a table of commands. This is all that its main function needs. */
#ifndef EMBM_CLI_PROGRAM_H
#define EMBM_CLI_PROGRAM_H

#include "cli/command_line.h"

typedef enum { STATUS_OK, STATUS_DIFFERENT, STATUS_ERROR } Status;

typedef struct {
    const char *name;  /* "" for what runs when no command is named; NULL ends the table */
    const char *usage; /* what follows the name: "IN -o OUT" */
    const char *summary;
    size_t min_operands, max_operands;
    const OptionGroup *groups;
    Status (*run)(void *arguments, const TextList *operands, Error *error);

    /* Optional. Is called after options_parse_typed() in place of options_parse_saved(), to give
     * the options further values. `parsed` lasts until the command has run. */
    bool (*complete)(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error);
} Command;

/* A section of the help besides the options, such as a window's keys. */
typedef struct {
    const char *command; /* whose help shows it, as the whole program's does; NULL ends the table */
    const char *title;
    void (*list)(void (*entry)(const char *term, const char *meaning));
} HelpSection;

typedef struct {
    const char *name;
    const char *summary;
    const Command *commands;
    const HelpSection *sections; /* optional */

    /* What embm 1.0 did by default, as the text of an option file of version 1. Such files left
     * these options unsaid, so they are added when one is read. */
    const char *version_1_defaults;
} Program;

/* Parses the command line into `arguments`, which hold the defaults, runs the command and prints
 * its error. Also answers --help, --version, --help=man and --help=bash. */
Status program_run(const Program *program, void *arguments, int argc, char **argv);

#endif
