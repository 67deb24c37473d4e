/* The FILEs of `embm FILE...` and `embm render FILE...`, each taken for what it holds. */
#ifndef EMBM_APP_OPERANDS_H
#define EMBM_APP_OPERANDS_H

#include "app/arguments.h"

/* The option that suits one file, without its dashes, or "" for a file that its mesh finds. Three
 * faces count as a sky, so that loading it names what is missing. */
const char *operand_option(const char *path, const ReadParams *params, Error *error);

/* Gives each of parsed->operands to the option that suits it, as if that had been typed, and says
 * in a notice which one that was. A kit's folder or a .options file is read as @FILE is. */
bool operands_take(Arguments *arguments, const OptionGroup *groups, Parsed *parsed, Error *error);

#endif
