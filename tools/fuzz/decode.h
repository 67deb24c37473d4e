/* What libFuzzer's entries to the image readers share. */
#ifndef EMBM_TOOLS_FUZZ_DECODE_H
#define EMBM_TOOLS_FUZZ_DECODE_H

#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "texture/exposure.h"
#include "texture/guess.h"
#include "texture/layout.h"
#include "texture/seams.h"
#include "texture/terraces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A small picture of a sky's shape goes on to become one. */
static inline void fuzz_sky(Texture *texture)
{
    const Image *image = &texture->images[0][0];
    const Layout layout = layout_of(image);
    if (layout == LAYOUT_NONE || image->width > 64)
        return;
    Texture cube = {0};
    Error error;
    layout_looks_like_sky(image);
    if (!exposure_clean(texture, &error) || !layout_to_cube(image, layout, 0, &cube, &error) ||
        !exposure_develop(&cube, (Exposure){0}, 4, SAMPLE_U8, &error))
        abort();
    seams_find_mending(&cube);
    texture_free(&cube);
}

/* Reads the bytes as a file of this name. The result must be a picture, or an error that begins
 * with the name. */
static inline int fuzz_decode(const char *name, const uint8_t *data, size_t size,
                              const ReadParams *params)
{
    Texture texture;
    Error error = {0};
    const bool ok = texture_decode(name, data, size, params, &texture, &error);
    if (ok ? !texture.images[0][0].data : strncmp(error.message, name, strlen(name)) != 0)
        abort();
    if (ok) {
        map_guess(&texture);
        terraces_find_step(&texture.images[0][0], 0, 1);
        fuzz_sky(&texture);
    }
    texture_free(&texture);
    return 0;
}

#endif
