/* Reads and writes the rows of texels that follow a file's header, on several threads. */
#ifndef EMBM_FILES_IMAGE_ROWS_H
#define EMBM_FILES_IMAGE_ROWS_H

#include "files/image/formats.h"

typedef struct {
    int count;
    size_t size;    /* of one row; for an encoder, the most that it needs */
    size_t padding; /* bytes between rows; for reading only */
} Rows;

/* Several threads call these at once. An encoder returns the size of its row. */
typedef void RowDecoder(const void *job, int row, uint8_t *bytes);
typedef size_t RowEncoder(const void *job, int row, uint8_t *bytes);

bool rows_decode(Source *source, Rows rows, RowDecoder *decode, const void *job, Error *error);
bool rows_encode(FILE *stream, Rows rows, RowEncoder *encode, const void *job, Error *error);

/* How a file stores uncompressed texels. */
typedef struct {
    int channels;
    SampleType type;
    bool big_endian;
    bool blue_first; /* of 8-bit colour */
    bool bottom_up;
} RowLayout;

/* The bytes of `width` texels. */
size_t row_layout_size(RowLayout layout, int width);

/* Copies texels, converting between the file's order of bytes and channels and the image's. */
void texels_reorder(const void *from, int count, RowLayout layout, void *to);

/* Row y of an image, converted to the bytes of a file. */
void row_export(const Image *image, int y, RowLayout layout, uint8_t *bytes);

/* Checks the size against the limits and the file's length, then allocates and reads. */
bool rows_read(Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error);

/* Converts the image to the layout as it goes. */
bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error);

#endif
