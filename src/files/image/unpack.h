/* What several readers do to bring stored texels into the form of an Image. */
#ifndef EMBM_FILES_IMAGE_UNPACK_H
#define EMBM_FILES_IMAGE_UNPACK_H

#include "texture/orient.h"

/* Number `index` in a row of `bits`-bit numbers, packed from each byte's high bit down. */
static inline uint32_t packed_number(const uint8_t *row, size_t index, int bits)
{
    const size_t first = index * (size_t)bits, end = first + (size_t)bits;
    uint64_t window = 0;
    for (size_t byte = first / 8; byte * 8 < end; byte++)
        window = window << 8 | row[byte];
    return (uint32_t)(window >> (-end & 7) & ((UINT64_C(1) << bits) - 1));
}

/* A value from 0 to `max` as the nearest from 0 to `new_max`. */
static inline uint32_t value_rescale(uint32_t value, uint32_t max, uint32_t new_max)
{
    return (uint32_t)(((uint64_t)value * new_max + max / 2) / max);
}

/* Fills `row`, a row of an RGB or RGBA image, from little-endian texels of 2 or 4 bytes. Each
 * channel's mask picks its bits. */
void bit_fields_unpack(const uint8_t *stored, int texel_size, const uint32_t masks[4],
                       const Image *image, void *row);

/* Makes RGBA of two channels that mean grey and alpha. Other images stay as they are. */
bool image_spread_grey_alpha(Image *image, Error *error);

/* From the Orientation tag of TIFF 6.0 (section 8) and Exif. An unknown value is upright. */
Orientation orientation_of_tag(uint32_t tag);

#endif
