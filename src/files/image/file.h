/* Texture files of every format. A file's content picks the reader, and the extension decides only
 * for files without a signature. The extension picks the writer. The path "-" is standard input, or
 * a PNG on standard output. Errors begin with the file's name. */
#ifndef EMBM_FILES_IMAGE_FILE_H
#define EMBM_FILES_IMAGE_FILE_H

#include "base/memory.h"
#include "files/output.h"
#include "texture/read_params.h"
#include "texture/texture.h"

/* All zeros is the default. */
typedef struct {
    const char *dds_format; /* a name in dds_encodings; NULL picks one that loses nothing */
} WriteParams;

/* Reads texels as they are stored: no gamma or colour profile is applied. The colours come out
 * not multiplied by alpha. `params` may be NULL. */
bool texture_load(const char *path, const ReadParams *params, Texture *texture, Error *error);

/* Takes over a texture that texture_load() read from `path` without `dxt5nm`. The next
 * texture_load() of that file returns this texture, and does not decode the file again. */
void texture_keep_for_load(const char *path, Texture *texture);

/* Like texture_load(), from memory. `name` gives the extension, and begins each error. */
bool texture_decode(const char *name, const uint8_t *data, size_t size, const ReadParams *params,
                    Texture *texture, Error *error);

/* Adds a file to `outputs`, keeping as much precision as its format holds. Only DDS holds cubes
 * and levels, and takes those that the texture has; other formats take the first image. */
bool texture_write(Outputs *outputs, const char *path, const Texture *texture,
                   const WriteParams *params, Error *error);

/* Writes one image and puts the file in place. */
bool image_save(const char *path, const Image *image, Error *error);

/* Fails if no writer has this extension. Call it before long work, to fail early. */
bool texture_can_write(const char *path, Error *error);

/* Whether the path's extension is that of a format, even one that this build cannot read. */
bool texture_extension_is_known(const char *path);

/* Whether floats written to this path stay floats, unless WriteParams says otherwise. */
bool texture_extension_keeps_floats(const char *path);

/* Lists each format, and the package that this build lacks for it, if any. */
typedef struct {
    const char *name;
    const char *missing_package;
} FormatSupport;

bool texture_format_support(size_t index, FormatSupport *support); /* false past the last */

#endif
