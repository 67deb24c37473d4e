/* Loads a cube map from any of the forms that --env takes. */
#ifndef EMBM_FILES_SKY_ENVIRONMENT_H
#define EMBM_FILES_SKY_ENVIRONMENT_H

#include "files/image/file.h"

/* `path` is a folder of faces, any one face, an image in a known layout, or a DDS cube. The cube
 * keeps the file's precision. A `side` of 0 keeps its resolution too. */
bool environment_load(const char *path, const ReadParams *params, int side, Texture *cube,
                      Error *error);

/* Whether a flat picture that was given as a FILE is an environment: it is one of six face files,
 * or it looks like a sky. */
bool environment_recognise(const char *path, const Texture *loaded);

#endif
