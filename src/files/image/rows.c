#include "files/image/rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/progress.h"

enum { BAND_SIZE = 1 << 20 };

static int band_height(Rows rows, int first)
{
    const int most = (int)(BAND_SIZE / rows.size) + 1;
    return most < rows.count - first ? most : rows.count - first;
}

/* Reads from `source`, or else writes to `stream`, a band of rows at a time. */
static bool bands_run(Source *source, FILE *stream, Rows rows, Error *error)
{
    const size_t stride = rows.size + rows.padding;
    uint8_t *band = memory_alloc((size_t)band_height(rows, 0), stride, error);
    Progress progress = progress_begin(source ? "reading" : "writing", (size_t)rows.count);
    bool ok = band != NULL;
    for (int first = 0; ok && first < rows.count; first += band_height(rows, first)) {
        const int count = band_height(rows, first);
        const size_t size = (size_t)count * stride;
        ok = !source || source_read(source, band, size) >= size - rows.padding ||
             FAIL(error, CUT_OFF);
#pragma omp parallel for if (size > BAND_SIZE / 16)
        for (int i = 0; i < (ok ? count : 0); i++)
            rows.work(rows.job, first + i, band + (size_t)i * stride);
        if (stream)
            fwrite(band, 1, size, stream);
        progress_add(&progress, (size_t)count);
    }
    progress_end(&progress);
    free(band);
    return ok;
}

bool rows_decode(Source *source, Rows rows, Error *error)
{
    return bands_run(source, NULL, rows, error);
}

bool rows_encode(FILE *stream, Rows rows, Error *error)
{
    return bands_run(NULL, stream, rows, error);
}

void texels_reorder(const void *from, int count, RowLayout layout, void *to)
{
    const size_t size = row_layout_size(layout, count);
    const uint8_t *in = from;
    uint8_t *out = to;
    if (layout.big_endian && layout.type == SAMPLE_U16) {
#pragma omp simd
        for (size_t i = 0; i < size; i += 2) {
            out[i] = in[i + 1];
            out[i + 1] = in[i];
        }
    } else if (layout.big_endian && layout.type == SAMPLE_F32) {
        for (size_t i = 0; i < size; i++)
            out[i] = in[i ^ 3];
    } else {
        memcpy(out, in, size);
    }
    for (size_t i = 0; layout.blue_first && layout.channels >= 3 && i < size;
         i += (size_t)layout.channels) {
        out[i] = in[i + 2];
        out[i + 2] = in[i];
    }
}

size_t row_layout_size(RowLayout layout, int width)
{
    return (size_t)width * (size_t)layout.channels * sample_size(layout.type);
}

typedef struct {
    RowLayout layout;
    const Image *image;
} Plain;

static int row_in_image(const Plain *plain, int row_in_file)
{
    return plain->layout.bottom_up ? plain->image->height - 1 - row_in_file : row_in_file;
}

static void plain_row_decode(const void *job, int row, uint8_t *bytes)
{
    const Plain *plain = job;
    texels_reorder(bytes, plain->image->width, plain->layout,
                   image_row(plain->image, row_in_image(plain, row)));
}

bool rows_read(Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error)
{
    return source_check_promise(source, width, height, 8.0 * (double)row_layout_size(layout, 1),
                                error) &&
           image_alloc(image, (int)width, (int)height, layout.channels, layout.type, error) &&
           rows_decode(source,
                       (Rows){image->height, image_row_size(image), 0, plain_row_decode,
                              &(Plain){layout, image}},
                       error);
}

void row_export(const Image *image, int y, RowLayout layout, uint8_t *bytes)
{
    if (layout.channels == image->channels && layout.type == image->type) {
        texels_reorder(image_row(image, y), image->width, layout, bytes);
        return;
    }
    for (int x = 0; x < image->width; x += SPAN_TEXELS) {
        float values[4 * SPAN_TEXELS], converted[4 * SPAN_TEXELS];
        Image span = {span_length(x, image->width), 1, layout.channels, layout.type, converted};
        image_get_span(image, x, y, span.width, span.channels, values);
        image_put_span(&span, 0, 0, span.width, values);
        texels_reorder(converted, span.width, layout, bytes + row_layout_size(layout, x));
    }
}

static void plain_row_encode(const void *job, int row, uint8_t *bytes)
{
    const Plain *plain = job;
    row_export(plain->image, row_in_image(plain, row), plain->layout, bytes);
}

bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error)
{
    const size_t size = row_layout_size(layout, image->width);
    return rows_encode(
        stream, (Rows){image->height, size, 0, plain_row_encode, &(Plain){layout, image}}, error);
}

void thread_fail(const Error *own, bool *ok, Error *error)
{
#pragma omp critical(thread_fail)
    {
        *error = *own;
        *ok = false;
    }
}
