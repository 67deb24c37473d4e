/* Where errors, notices and progress are shown: on standard error. The page has its own console.c.
 */
#ifndef EMBM_BASE_CONSOLE_H
#define EMBM_BASE_CONSOLE_H

#include "base/error.h"

void console_error(const char *program, const Error *error);
void console_notice(const Error *line);

/* Whether anybody would see progress. */
bool console_is_watched(void);

/* A `percent` of 100 wipes the line. */
void console_progress(const char *label, int percent);

#endif
