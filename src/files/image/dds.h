/* DirectDraw Surface files. Errors leave the file's name to the caller. */
#ifndef EMBM_FILES_IMAGE_DDS_H
#define EMBM_FILES_IMAGE_DDS_H

#include "base/options.h"
#include "files/source.h"

/* The names that WriteParams.dds_format takes. */
extern const Choices dds_encodings;

/* Reads a picture or a cube with the levels that the file has. Refuses arrays and volumes. */
bool dds_read(const Source *source, Texture *texture, Error *error);

/* Writes the faces and levels that the texture has. */
bool dds_encode(FILE *stream, const Texture *texture, const WriteParams *params, Error *error);

#endif
