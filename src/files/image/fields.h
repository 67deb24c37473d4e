/* Texels that are rows of bit fields, as in DDS, BMP and TGA files. */
#ifndef EMBM_FILES_IMAGE_FIELDS_H
#define EMBM_FILES_IMAGE_FIELDS_H

#include "texture/image.h"

typedef enum {
    PIXELS_UNSIGNED,
    PIXELS_SIGNED,         /* two's complement; a fourth field's -1 to 1 is an alpha of 0 to 1 */
    PIXELS_BUMP_LUMINANCE, /* signed du and dv, then an unsigned luminance */
    PIXELS_FLOAT,          /* of 32 or 16 bits, or of 11 or 10 with no sign */
    PIXELS_SHARED_EXPONENT /* three 9-bit mantissas below one 5-bit exponent */
} PixelKind;

/* Red, green, blue and alpha. No field crosses a 32-bit word, and no integer has over 16 bits. */
typedef struct {
    PixelKind kind;
    uint8_t size;      /* in bytes */
    uint8_t bits[4];   /* 0 for an absent field */
    uint8_t shifts[4]; /* of each field's lowest bit; fields may share their bits */
} PixelLayout;

/* Sets the fields of a layout that has its kind and size. Fails unless each mask is one run of bits
 * within the texel. A field of over 16 bits keeps its top 16. */
bool pixels_set_masks(PixelLayout *layout, const uint32_t masks[4]);

/* The number of channels, counted up to the last field that is present. */
int pixels_channels(const PixelLayout *layout);

/* The narrowest type that keeps every field's precision and sign. */
SampleType pixels_sample_type(const PixelLayout *layout);

/* Whether the channel's values run from -1 to 1. */
bool pixels_channel_is_signed(const PixelLayout *layout, int channel);

/* Fills row y of an image that has the layout's channels and type. It may read
 * three bytes past the last stored texel. */
void pixels_unpack(const PixelLayout *layout, const uint8_t *stored, const Image *image, int y);

/* Stores texels that have the layout's channels, in fields of at most 16 bits. Clamps and rounds,
 * and NaN becomes 0. */
void pixels_pack(const PixelLayout *layout, const float *texels, int count, uint8_t *stored);

#endif
