/* The EXR files that OpenEXR's Core library of version 3.1 cannot read: DWA, and luminance with
 * subsampled chroma. Its RGBA interface gives only halves, but that is all that these two hold. */
#ifndef EMBM_FILES_IMAGE_EXR_RGBA_H
#define EMBM_FILES_IMAGE_EXR_RGBA_H

#include "texture/image.h"

#define EXR_DAMAGED "is cut off or damaged (%s)"

/* Fills an image of floats from the file's data window, which begins at (left, top). */
bool exr_rgba_read(const char *path, int left, int top, Image *image, Error *error);

#endif
