/* Rows of one size, which is what most formats hold after their header. */
#ifndef EMBM_FILES_IMAGE_ROWS_H
#define EMBM_FILES_IMAGE_ROWS_H

#include "files/image/formats.h"

/* A file's rows, and the work that decodes or encodes one. Several threads do the work at once. */
typedef struct {
    int count;
    size_t size;
    size_t padding; /* bytes between rows; for reading only */
    void (*work)(const void *job, int row, uint8_t *bytes);
    const void *job;
} Rows;

bool rows_decode(Source *source, Rows rows, Error *error);
bool rows_encode(FILE *stream, Rows rows, Error *error);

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

/* Copies texels, turning their bytes from a file's order into an image's, or back. */
void texels_reorder(const void *from, int count, RowLayout layout, void *to);

/* Row y of an image, converted to the bytes of a file. */
void row_export(const Image *image, int y, RowLayout layout, uint8_t *bytes);

/* Checks the size against the limits and the file's length, then allocates and reads. */
bool rows_read(Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error);

/* Converts the image to the layout as it goes. */
bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error);

/* Hands one thread's error to the `ok` and `error` that its team shares. */
void thread_fail(const Error *own, bool *ok, Error *error);

#endif
