/* Finds the six files of a cube by their names: a shared prefix, a word for the face, and an
 * image's extension, in any letter case. */
#ifndef EMBM_FILES_SKY_FACES_H
#define EMBM_FILES_SKY_FACES_H

#include "base/text.h"
#include "texture/texture.h"

/* "px", "nx", "py", "ny", "pz" or "nz". */
const char *face_name(int face);

/* Whether the file's name ends as a face's does. */
bool faces_named_like_one(const char *path);

/* Lists the paths of six faces in GL's order. `path` is their folder, or one of them. The caller
 * frees the list, after a failure too. */
bool faces_find(const char *path, TextList *paths, Error *error);

#endif
