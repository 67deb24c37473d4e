/* What libFuzzer's entries to the image readers share. */
#ifndef EMBM_TOOLS_FUZZ_DECODE_H
#define EMBM_TOOLS_FUZZ_DECODE_H

#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads the bytes as a file of this name. The result must be a picture, or an error that begins
 * with the name. */
static inline int fuzz_decode(const char *name, const uint8_t *data, size_t size,
                              const ReadParams *params)
{
    Texture texture;
    Error error = {""};
    const bool ok = texture_decode(name, data, size, params, &texture, &error);
    if (ok ? !texture.images[0][0].data : strncmp(error.message, name, strlen(name)) != 0)
        abort();
    texture_free(&texture);
    return 0;
}

#endif
