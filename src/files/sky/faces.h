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

/* Whether the file is one of a whole set of faces. */
bool faces_include(const char *path);

typedef struct {
    TextList paths;     /* in GL's order, by the naming's most common convention */
    bool naming_varies; /* the naming has other conventions too */
    int count;          /* of the faces that are there, after a failure too */
} FaceFiles;

/* `path` is the faces' folder, or one of them. The caller frees the paths, after a failure too. */
bool faces_find(const char *path, FaceFiles *found, Error *error);

/* Calls input_protect() for any faces that faces_find() finds. */
bool faces_protect(const char *path, Error *error);

#endif
