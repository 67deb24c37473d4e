/* DirectDraw Surface files. Errors leave the file's name to the caller. */
#ifndef EMBM_FILES_IMAGE_DDS_H
#define EMBM_FILES_IMAGE_DDS_H

#include "base/options.h"
#include "files/source.h"
#include "texture/read_params.h"
#include "texture/texture.h"

/* The names that WriteParams.dds_format takes. */
extern const Choices dds_encodings;

/* Reads a picture or a cube with the levels that the file has, and refuses arrays and volumes. The
 * caller frees the texture after a failure too. Updates `params` to what the caller must still
 * apply: sets dxt5nm if the header marks that packing, and resets ati2_order for an ATI2 file. */
bool dds_read(Source *source, ReadParams *params, Texture *texture, Error *error);

/* Writes the faces and levels that the texture has. `encoding` is a name in dds_encodings, or
 * NULL for one that loses nothing. */
bool dds_encode(FILE *stream, const Texture *texture, const char *encoding, Error *error);

#endif
