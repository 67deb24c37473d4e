/* Between temporary.c, which lists the temporary files, and each system's own code. */
#ifndef EMBM_SYSTEM_TEMPORARY_H
#define EMBM_SYSTEM_TEMPORARY_H

#include "system/system.h"

/* posix.c and windows.c each define this. It creates the file for system_temporary_create(). */
FILE *temporary_open_new(const char *path, const char *target);

/* posix.c and windows.c call this when the program ends or is killed. */
void temporaries_remove(void);

#endif
