#include "files/image/rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/vectorize.h"

enum { BAND_SIZE = 128 << 10 };

/* For each texel, byte i of the result is byte order[i]. */
static ALWAYS_INLINE void bytes_permute(const uint8_t *restrict from, size_t count, size_t size,
                                        const int order[4], uint8_t *restrict to)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        to[i * size] = from[i * size + order[0]];
        to[i * size + 1] = from[i * size + order[1]];
        if (size > 2)
            to[i * size + 2] = from[i * size + order[2]];
        if (size > 3)
            to[i * size + 3] = from[i * size + order[3]];
    }
}

static void texels_permute(const void *from, size_t count, RowLayout layout, void *to)
{
    const size_t samples = count * (size_t)layout.channels;
    const bool foreign = layout.big_endian != HOST_IS_BIG_ENDIAN;
    if (foreign && layout.type == SAMPLE_U16)
        bytes_permute(from, samples, 2, (const int[4]){1, 0}, to);
    else if (foreign && layout.type == SAMPLE_F32)
        bytes_permute(from, samples, 4, (const int[4]){3, 2, 1, 0}, to);
    else if (layout.blue_first && layout.channels == 3)
        bytes_permute(from, count, 3, (const int[4]){2, 1, 0}, to);
    else if (layout.blue_first && layout.channels == 4)
        bytes_permute(from, count, 4, (const int[4]){2, 1, 0, 3}, to);
    else
        memcpy(to, from, samples * sample_size(layout.type));
}

void texels_reorder(const void *from, int count, RowLayout layout, void *to)
{
    texels_permute(from, (size_t)count, layout, to);
}

size_t row_layout_size(RowLayout layout, int width)
{
    return (size_t)width * (size_t)layout.channels * sample_size(layout.type);
}

static int band_height(size_t row_size)
{
    return (int)(BAND_SIZE / row_size) + 1;
}

static int row_in_image(const Image *image, RowLayout layout, int row_in_file)
{
    return layout.bottom_up ? image->height - 1 - row_in_file : row_in_file;
}

/* Visits the bands that OpenMP gives to this thread. */
static bool bands_visit(const Source *source, StoredRows rows, RowTaker *take, const void *job,
                        Error *error)
{
    const int step = band_height(rows.stride);
    uint8_t *band = memory_alloc((size_t)step, rows.stride, error);
    bool ok = band != NULL;
#pragma omp for schedule(static)
    for (int first = 0; first < rows.count; first += step) {
        const int count = step < rows.count - first ? step : rows.count - first;
        const uint64_t position = rows.start + (uint64_t)first * rows.stride;
        const size_t size = (size_t)(count - 1) * rows.stride + rows.size;
        ok = ok && (source_read_at(source, position, band, size) == size || FAIL(error, CUT_OFF));
        for (int i = 0; ok && i < count; i++)
            take(job, first + i, band + (size_t)i * rows.stride);
    }
    free(band);
    return ok;
}

bool rows_visit(const Source *source, StoredRows rows, RowTaker *take, const void *job,
                Error *error)
{
    bool ok = true;
#pragma omp parallel if (rows.count > band_height(rows.stride))
    {
        Error own;
        if (!bands_visit(source, rows, take, job, &own))
            thread_fail(&own, &ok, error);
    }
    return ok;
}

typedef struct {
    RowLayout layout;
    const Image *image;
} Filling;

static void row_take(const void *job, int row, const uint8_t *bytes)
{
    const Filling *filling = job;
    const Image *image = filling->image;
    texels_reorder(bytes, image->width, filling->layout,
                   image_row(image, row_in_image(image, filling->layout, row)));
}

bool rows_read(const Source *source, int64_t width, int64_t height, RowLayout layout, Image *image,
               Error *error)
{
    if (!source_check_promise(source, width, height, 8.0 * (double)row_layout_size(layout, 1),
                              error) ||
        !image_alloc(image, (int)width, (int)height, layout.channels, layout.type, error))
        return false;
    const size_t size = image_row_size(image);
    const StoredRows rows = {source_position(source), size, size + (size_t)layout.padding,
                             image->height};
    return rows_visit(source, rows, row_take, &(Filling){layout, image}, error);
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

bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error)
{
    const size_t row_size = row_layout_size(layout, image->width);
    const int step = band_height(row_size);
    uint8_t *band = memory_alloc((size_t)step, row_size, error);
    if (!band)
        return false;
    for (int first = 0; first < image->height; first += step) {
        const int count = step < image->height - first ? step : image->height - first;
        for (int i = 0; i < count; i++)
            row_export(image, row_in_image(image, layout, first + i), layout,
                       band + (size_t)i * row_size);
        fwrite(band, row_size, (size_t)count, stream);
    }
    free(band);
    return true;
}

void thread_fail(const Error *own, bool *ok, Error *error)
{
#pragma omp critical(thread_fail)
    {
        *error = *own;
        *ok = false;
    }
}
