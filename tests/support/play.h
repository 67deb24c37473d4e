/* Files in the scratch folder, for the tests of embm play. */
#ifndef EMBM_TESTS_PLAY_H
#define EMBM_TESTS_PLAY_H

#include "texels.h"
#include "texture/image.h"

/* Writes s.frag whole, as an editor does. */
void shader_save(const char *text);

void scratch_image_save(const char *name, const Image *image);

/* The picture that `embm play ARGUMENTS` draws. The caller frees it. */
Image play_image(const char *arguments);

/* Requires one pixel to be this colour, within 1 of 255. */
void assert_pixel(const Image *image, int x, int y, int red, int green, int blue);

#endif
