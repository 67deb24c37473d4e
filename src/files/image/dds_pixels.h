/* Texels that are rows of bit fields: those of an uncompressed DDS file, and an Image's too. */
#ifndef EMBM_FILES_IMAGE_DDS_PIXELS_H
#define EMBM_FILES_IMAGE_DDS_PIXELS_H

#include "texture/blocks/batch.h"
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
    uint8_t shifts[4]; /* of each field's lowest bit */
} PixelLayout;

PixelLayout pixels_of_image(const Image *image);

/* Up to the last field that is present. */
int pixels_channels(const PixelLayout *layout);

/* The narrowest type that keeps every field's precision and sign. */
SampleType pixels_sample_type(const PixelLayout *layout);

/* Whether the channel runs from -1 to 1 in a Batch. */
bool pixels_channel_is_signed(const PixelLayout *layout, int channel);

/* Fills the channels that have a field. `count` is at most BATCH_TEXELS. */
void pixels_unpack(const PixelLayout *layout, const uint8_t *pixels, int count, Batch *batch);

/* Clamps and rounds; in all but a 32-bit float, NaN becomes 0. Floats have 32 or 16 bits. */
void pixels_pack(const PixelLayout *layout, const Batch *batch, int count, uint8_t *pixels);

#endif
