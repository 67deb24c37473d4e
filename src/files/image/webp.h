/* What the writers of still and animated WebP share. */
#ifndef EMBM_FILES_IMAGE_WEBP_H
#define EMBM_FILES_IMAGE_WEBP_H

#include <webp/encode.h>

#include "texture/image.h"

/* Copies any image, as 8-bit RGBA. The caller frees the picture, after a failure too. */
bool webp_picture_make(const Image *image, WebPPicture *picture, Error *error);

#endif
