/* Finds the files that a mesh names, as its author's machine spelled them. */
#ifndef EMBM_FILES_MESH_PATHS_H
#define EMBM_FILES_MESH_PATHS_H

#include "base/error.h"

/* The path of the file, in a new string. Backslashes, letter case, %20 and folders that exist
 * only elsewhere are forgiven. If there is no such file, this is where it was expected. */
char *mesh_path_find(const char *mesh_path, const char *name, Error *error);

/* Whether two names are the same after their last slash or backslash. */
bool mesh_paths_end_alike(const char *a, const char *b);

#endif
