/* Uncompressed rows of texels, which is what most simple formats hold after their header. */
#ifndef EMBM_FILES_IMAGE_ROWS_H
#define EMBM_FILES_IMAGE_ROWS_H

#include "files/image/formats.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* How a file stores its rows. */
typedef struct {
    int channels;
    SampleType type;
    bool big_endian;
    bool blue_first; /* of 8-bit colour */
    bool bottom_up;
    int padding; /* bytes between rows; for reading only */
} RowLayout;

/* The bytes of `width` texels. */
size_t row_layout_size(RowLayout layout, int width);

/* Copies texels, turning their bytes from a file's order into an image's, or back. */
void texels_reorder(const void *from, int count, RowLayout layout, void *to);

/* Rows of `size` bytes that begin every `stride` bytes from `start` on. */
typedef struct {
    uint64_t start;
    size_t size, stride;
    int count;
} StoredRows;

typedef void RowTaker(const void *job, int row, const uint8_t *bytes);

/* Hands each row to `take`, from several threads, with no more than a few in memory at once. */
bool rows_visit(const Source *source, StoredRows rows, RowTaker *take, const void *job,
                Error *error);

/* Checks the size against the limits and the file's length, then allocates and reads. */
bool rows_read(const Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error);

/* Row y of an image, converted to the bytes of a file. */
void row_export(const Image *image, int y, RowLayout layout, uint8_t *bytes);

/* Converts the image to the layout as it goes. */
bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error);

/* Hands one thread's error to the `ok` and `error` that its team shares. */
void thread_fail(const Error *own, bool *ok, Error *error);

#endif
