/* DirectDraw Surface files. Errors leave the file's name to the caller. */
#ifndef EMBM_FILES_IMAGE_DDS_H
#define EMBM_FILES_IMAGE_DDS_H

#include "base/options.h"
#include "files/source.h"
#include "texture/read_params.h"
#include "texture/texture.h"

/* The names that WriteParams.dds_format takes. */
extern const Choices dds_encodings;

/* Reads a picture or a cube with the levels that the file has. Refuses arrays and volumes. */
bool dds_read(const Source *source, const ReadParams *params, Texture *texture, Error *error);

/* Writes the faces and levels that the texture has. `encoding` is a name in dds_encodings, or
 * NULL for one that loses nothing. */
bool dds_encode(FILE *stream, const Texture *texture, const char *encoding, Error *error);

#endif
