/* Single samples of an image as doubles, apart from the code under test. */
#ifndef EMBM_TESTS_TEXELS_H
#define EMBM_TESTS_TEXELS_H

#include "files/image/file.h"

double texel_get(const Image *image, int x, int y, int channel);
void texel_set(Image *image, int x, int y, int channel, double value);

/* A sample in steps of 1/255, rounded. */
int texel_byte(const Image *image, int x, int y, int channel);

/* The most that rounding to this type changes a value. */
double half_step(SampleType type);

/* The caller frees these. Names are those of files in the scratch folder. */
Texture scratch_texture(const char *name);
Image scratch_image(const char *name);
Image image_filled(int width, int height, int channels, SampleType type, double value);
Image image_random(int width, int height, int channels, SampleType type, uint64_t *seed);

/* The largest difference in the first `channels` channels, in steps of 1/255. Requires one size. */
double images_apart(const Image *a, const Image *b, int channels);

#endif
