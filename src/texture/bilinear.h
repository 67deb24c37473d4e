/* Bilinear look-ups, many at a time. */
#ifndef EMBM_TEXTURE_BILINEAR_H
#define EMBM_TEXTURE_BILINEAR_H

#include "texture/image.h"

/* Reads up to SPAN_TEXELS places (x[i], y[i]) into texels of the image's own channels and type.
 * Texel i has its centre at i + 0.5, and the places lie within half a texel of the image.
 * Rows are clamped, and so are columns unless `wrap`. */
typedef void BilinearSample(const Image *image, bool wrap, const float *x, const float *y,
                            int count, void *texels);
BilinearSample LANES_COPIES(bilinear_sample);
#define bilinear_sample LANES_WIDEST(bilinear_sample)

#endif
