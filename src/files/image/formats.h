/* The reader and the writer of each format that holds one image. file.c has their table.
 *
 * A reader gets an image of all zeros, and the caller frees it after a failure too. A writer keeps
 * as much precision as its format holds. The caller puts the file's name before an error. */
#ifndef EMBM_FILES_IMAGE_FORMATS_H
#define EMBM_FILES_IMAGE_FORMATS_H

#include "files/source.h"
#include "texture/read_params.h"
#include "texture/texture.h"

typedef bool ImageReader(Source *source, Image *image, Error *error);
typedef bool ImageWriter(FILE *stream, const char *extension, const Image *image, Error *error);

/* A reader that also gives the stored numbers for black and white: see Texture.numbers. */
typedef bool NumberReader(Source *source, Image *image, Range *numbers, Error *error);

ImageReader bmp_read, exr_read, hdr_read, jpeg_read, tga_read, webp_read;
NumberReader png_read, pnm_read, tiff_read;
ImageWriter hdr_write, png_write, pnm_write, raw_write, tga_write, webp_write;

/* TGA has no signature. This says whether the header is one that tga_read() accepts. */
bool tga_is_plausible(Source *source);

bool raw_read(Source *source, const char *name, const ReadParams *params, Image *image,
              Error *error);

/* Deflate's longest match, 258 bytes, takes two bits at the least. */
enum { DEFLATE_BEST_RATIO = 1032 };

/* Checks the size in a header: it must be within the limits, and the rest of the file must be long
 * enough to hold that many texels. `least_bits` is what one texel takes when the format compresses
 * best. */
static inline bool source_check_image_size(const Source *source, int64_t width, int64_t height,
                                           double least_bits, Error *error)
{
    return image_check_size(width, height, error) &&
           ((double)(width * height) * least_bits <= (double)source_left(source) * 8 ||
            FAIL(error, "is cut off: %llu bytes cannot hold the %d x %d texels in its header",
                 (unsigned long long)source->size, (int)width, (int)height));
}

#endif
