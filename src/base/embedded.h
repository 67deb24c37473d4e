/* The files under shaders/, data/ and examples/, compiled in so that the program runs from any
 * folder. */
#ifndef EMBM_BASE_EMBEDDED_H
#define EMBM_BASE_EMBEDDED_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *path;    /* as in the source tree; NULL ends the table */
    const uint8_t *data; /* a NUL follows it */
    size_t size;
} Embedded;

/* Use only the paths in this table. Get the data from embedded_find(), since the page keeps some
 * files packed until then. */
extern const Embedded embedded_files[];

/* The file whose path is these three pieces joined, or NULL. */
const Embedded *embedded_find(const char *folder, const char *name, const char *extension);

#endif
