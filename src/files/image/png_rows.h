/* The rows of the common kinds of PNG: grey, RGB or RGBA of 8 or 16 bits, not interlaced. One
 * thread inflates while another unfilters, which libpng cannot do. */
#ifndef EMBM_FILES_IMAGE_PNG_ROWS_H
#define EMBM_FILES_IMAGE_PNG_ROWS_H

#include "files/image/formats.h"

#define PNG_DAMAGED(cause) "is a damaged PNG file (" cause ")"

enum { CHUNK_HEAD_SIZE = 8 }; /* its length, then its type */

/* Reads from the first IDAT chunk to IEND, into an image with the file's size and format. */
bool png_rows_read(Source *source, Image *image, Error *error);

#endif
