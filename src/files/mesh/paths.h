/* Finds the files that a mesh names, however its author's machine spelled them. */
#ifndef EMBM_FILES_MESH_PATHS_H
#define EMBM_FILES_MESH_PATHS_H

#include "base/text.h"

/* The path of the file that a mesh calls `name`, in a new string. Backslashes, letter case, %20 and
 * folders that exist only on the author's machine do not matter. If there is no such file, returns
 * the path where it was expected. If `is_uri`, %20 is first tried as a space, else as it stands. */
char *mesh_find_file(const char *mesh_path, const char *name, bool is_uri, Error *error);

/* mesh_find_file() keeps the listings of the folders that it has searched, until this call. */
void mesh_forget_folders(void);

/* Calls input_protect() for that file, unless `mesh_path` is NULL. */
bool mesh_protect_file(const char *mesh_path, const char *name, bool is_uri, Error *error);

#endif
