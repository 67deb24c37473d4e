/* Turns the samples of a TIFF, once they are decompressed, into the texels of an Image. */
#ifndef EMBM_FILES_IMAGE_TIFF_SAMPLES_H
#define EMBM_FILES_IMAGE_TIFF_SAMPLES_H

#include "texture/image.h"

/* As the SampleFormat tag numbers them (TIFF 6.0, section 19). */
typedef enum { NUMBER_UNSIGNED = 1, NUMBER_SIGNED, NUMBER_FLOAT } NumberKind;

/* Samples of whole bytes are in the machine's byte order; others are packed from the high bit. */
typedef struct {
    NumberKind kind;
    int bits;
    int interleaved;      /* samples a texel in one row: 1 if each has a plane of its own */
    int colors;           /* 1 or 3; alpha, if the image has it, is the next sample */
    bool min_is_white;    /* of grey */
    uint16_t *palette[3]; /* NULL, or red, green and blue for each value of the first sample */
} TiffSamples;

bool tiff_samples_known(const TiffSamples *samples);

/* The smallest type that loses nothing, or else floats. */
SampleType tiff_samples_type(const TiffSamples *samples);

/* Whether a stored row is a row of the image already. */
bool tiff_samples_match(const TiffSamples *samples, const Image *image);

/* Fills those channels of `count` texels, from (x, y) on, that a row of this plane holds.
 * Integers span 0 to 1 from their lowest value to their highest, and floats stay as they are. */
void tiff_samples_store(const TiffSamples *samples, const uint8_t *row, int plane, int x, int y,
                        int count, Image *image);

#endif
