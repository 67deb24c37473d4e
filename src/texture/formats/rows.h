/* Uncompressed rows of texels, which is what most simple formats hold after their header. */
#ifndef EMBM_TEXTURE_FORMATS_ROWS_H
#define EMBM_TEXTURE_FORMATS_ROWS_H

#include "texture/formats/source.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* How a file stores its rows. */
typedef struct {
    int channels;
    SampleType type;
    bool big_endian;
    bool blue_first; /* of 8-bit colour */
    bool bottom_up;
} RowLayout;

/* Checks the size against the limits and the file's length, then allocates and reads. */
bool rows_read(Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error);

/* Converts the image to the layout as it goes. */
bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error);

/* A new image of `count` rows from row `first` on, top row first and otherwise as a file with this
 * layout stores them. */
bool rows_export(const Image *image, int first, int count, RowLayout layout, Image *band,
                 Error *error);

/* Turns the bytes of `count` texels from a file's order into an image's, or back, in place. */
void texels_reorder(void *texels, size_t count, RowLayout layout);

/* How many rows are worked on at a time, so that they stay in the cache. */
int rows_per_band(const Image *image);

#endif
