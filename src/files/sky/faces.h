/* Finds the six files of a cube by their names: a shared prefix, a word for the face, and an
 * image's extension, in any letter case. */
#ifndef EMBM_FILES_SKY_FACES_H
#define EMBM_FILES_SKY_FACES_H

#include "base/text.h"
#include "texture/texture.h"

/* "px", "nx", "py", "ny", "pz" or "nz". */
const char *face_name(int face);

/* Whether the file's name, without its extension, ends in a word for a face. */
bool name_ends_like_a_face(const char *path);

/* Whether the file is one of a whole set of faces. */
bool faces_include(const char *path);

typedef struct {
    TextList paths;     /* in GL's order, by the naming's most common convention */
    bool naming_varies; /* programs disagree about which face these names mean */
    int count;          /* of the faces that were found, even after a failure */
} FaceFiles;

/* `path` is the folder of the faces, or one face's file. The caller frees the paths, after a
 * failure too. */
bool faces_find(const char *path, FaceFiles *found, Error *error);

/* Calls input_protect() for any faces that faces_find() finds. */
bool faces_protect(const char *path, Error *error);

#endif
