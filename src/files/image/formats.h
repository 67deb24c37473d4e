/* The reader and the writer of each format that holds one image. file.c has their table.
 *
 * A reader gets an image of all zeros, and the caller frees it after a failure too. A writer keeps
 * as much precision as its format holds. Errors leave the file's name to the caller. */
#ifndef EMBM_FILES_IMAGE_FORMATS_H
#define EMBM_FILES_IMAGE_FORMATS_H

#include "files/source.h"

typedef bool ImageReader(Source *source, Image *image, Error *error);
typedef bool ImageWriter(FILE *stream, const char *extension, const Image *image, Error *error);

ImageReader bmp_read, exr_read, hdr_read, jpeg_read, png_read, pnm_read, raw_read, tga_read,
    tiff_read;
ImageWriter hdr_write, pam_write, pfm_write, png_write, pnm_write, raw_write, tga_write;

#endif
