/* Splits an option file into words, and quotes a word for an option file or a POSIX shell. */
#ifndef EMBM_CLI_WORDS_H
#define EMBM_CLI_WORDS_H

#include <stdio.h>

#include "base/text.h"

/* Splits an option file. A # that begins a word begins a comment. Quotes work as in a shell, but
 * are seldom needed: an unquoted value runs to the next option, comment or line end, so it may
 * hold spaces, apostrophes and backslashes. */
bool words_split(const char *text, TextList *words, Error *error);

/* Text from a web page or a word processor has no-break spaces. This makes plain spaces of them,
 * except after a quote on the same line. */
void words_unify_spaces(char *text);

void word_write(FILE *stream, const char *word);

/* Whether `word` is in the space-separated `list`, in any letter case. */
bool words_include(const char *list, const char *word);

#endif
