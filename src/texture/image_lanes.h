/* The loops of image.h that are compiled for each vector width. */
#ifndef EMBM_TEXTURE_IMAGE_LANES_H
#define EMBM_TEXTURE_IMAGE_LANES_H

#include "base/vectorize.h"
#include "texture/image.h"

typedef void SpanGet(const Image *image, int x, int y, int count, int channels, float *texels);
typedef void SpanPut(const Image *image, int x, int y, int count, const float *texels);
typedef void AlphaAdd(const uint8_t *rgb, size_t count, uint8_t *rgba);

SpanGet LANES_COPIES(span_get);
SpanPut LANES_COPIES(span_put);
AlphaAdd LANES_COPIES(alpha_add);

#endif
