/* How far two pictures are apart. */
#ifndef EMBM_TEXTURE_DIFFERENCE_H
#define EMBM_TEXTURE_DIFFERENCE_H

#include <stdio.h>

#include "base/json.h"
#include "texture/image.h"

/* Over the samples of every channel, in steps of 1/255. An alpha channel counts unless both
 * pictures are opaque, and a NaN or an infinity is 255 steps from any other value. */
typedef struct {
    double psnr; /* in dB; infinite for equal pictures */
    double mean, percentile_999, max;
} Difference;

/* The images have one size, and any channels and type. */
bool difference_measure(const Image *a, const Image *b, Difference *difference, Error *error);

/* |a - b| times `gain`, as RGB of SAMPLE_U8. */
bool difference_picture(const Image *a, const Image *b, float gain, Image *picture, Error *error);

/* One line of text, without its line end. */
void difference_print(FILE *stream, const Difference *difference);

/* Adds the members "psnr", "mean", "p999" and "max" to an object. JSON has no infinity, so equal
 * pictures have a PSNR of 999. */
void difference_add_to_json(Json **object, const Difference *difference);

#endif
