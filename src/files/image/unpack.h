/* What several readers do to bring stored texels into the form of an Image. */
#ifndef EMBM_FILES_IMAGE_UNPACK_H
#define EMBM_FILES_IMAGE_UNPACK_H

#include "texture/orient.h"
#include "texture/texture.h"

/* Number `index` in a row of `bits`-bit numbers, packed from each byte's high bit down. */
static inline uint32_t packed_number(const uint8_t *row, size_t index, int bits)
{
    const size_t first = index * (size_t)bits, end = first + (size_t)bits;
    uint64_t window = 0;
    for (size_t byte = first / 8; byte * 8 < end; byte++)
        window = window << 8 | row[byte];
    return (uint32_t)(window >> (-end & 7) & ((UINT64_C(1) << bits) - 1));
}

/* texture_map() for one image. */
bool image_remap(Image *image, int channels, SampleType type, TexelMap map, Error *error);

/* Divides RGBA's colours by alpha. Where alpha is 0 they stay as they are stored. */
bool image_unpremultiply(Image *image, Error *error);

/* Converts two channels, grey and alpha, to RGBA. Other images stay as they are. */
bool image_spread_grey_alpha(Image *image, Error *error);

/* Converts four channels to three. In an `inverted` image, 1 is no ink. */
bool image_cmyk_to_rgb(Image *image, bool inverted, Error *error);

/* From the Orientation tag of TIFF 6.0 (section 8) and Exif. An unknown value is upright. */
Orientation orientation_of_tag(uint32_t tag);

/* For four channels that are not RGBA: `map` puts RGB into the first three, and the fourth is
 * dropped. */
bool texture_map_to_rgb(Texture *texture, TexelMap map, Error *error);

#endif
