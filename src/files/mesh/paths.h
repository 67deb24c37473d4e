/* Finds the files that a mesh names, however its author's machine spelled them. */
#ifndef EMBM_FILES_MESH_PATHS_H
#define EMBM_FILES_MESH_PATHS_H

#include "base/text.h"

/* A folder is listed once, when a name in it is first missed. */
typedef struct Listing {
    TextList names;
    struct Listing *below; /* one for each name; NULL until the folder is listed */
} Listing;

typedef struct {
    const char *mesh_path;
    bool uris;            /* the format writes a space as %20, so that reading is tried first */
    Listing beside, root; /* start as zeros */
} Finder;

/* The path of the file, in a new string. Backslashes, letter case, %20 and folders that exist
 * only elsewhere are forgiven. If there is no such file, this is where it was expected. */
char *finder_find(Finder *finder, const char *name, Error *error);
void finder_free(Finder *finder);

#endif
