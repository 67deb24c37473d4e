/* Finds the cube in whatever a user names. */
#ifndef EMBM_FILES_SKY_ENVIRONMENT_H
#define EMBM_FILES_SKY_ENVIRONMENT_H

#include "files/image/file.h"

/* `path` is a folder of faces, any one face, an image in a known layout, or a DDS cube. The cube
 * keeps the file's precision. A `side` of 0 keeps its resolution too. */
bool environment_load(const char *path, const ReadParams *params, int side, Texture *cube,
                      Error *error);

/* Whether a flat picture that came with no option is meant as an environment: it is one face of
 * six, or its content is that of a sky. */
bool environment_recognise(const char *path, const Texture *loaded);

#endif
