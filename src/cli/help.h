/* The --help text, the man page and the bash completion, written to standard output from a
 * program's tables. `defaults` are the program's arguments before parsing. */
#ifndef EMBM_CLI_HELP_H
#define EMBM_CLI_HELP_H

#include "cli/program.h"

/* For one command, or with NULL for the whole program. */
void help_write_text(const Program *program, const Command *command, const void *defaults);

void help_write_man(const Program *program, const void *defaults);
void help_write_bash(const Program *program);

#endif
