#include "files/image/rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/progress.h"

/* A thread takes a band of rows at a time, which stays in its cache. */
enum { BAND_SIZE = 128 << 10 };

static int band_end(Rows rows, int first)
{
    const int end = first + (int)(BAND_SIZE / rows.size) + 1;
    return end < rows.count ? end : rows.count;
}

bool rows_decode(Source *source, Rows rows, RowDecoder *decode, const void *job, Error *error)
{
    const uint64_t start = source_position(source), stride = rows.size + rows.padding;
    const int step = band_end(rows, 0);
    Progress progress = progress_begin("reading", (size_t)rows.count);
    bool has_memory = true, is_whole = true;
#pragma omp parallel for schedule(guided) reduction(&& : has_memory, is_whole) if (step < rows.count)
    for (int first = 0; first < rows.count; first += step) {
        const int count = band_end(rows, first) - first;
        const size_t size = count * stride - rows.padding;
        uint8_t *band = memory_alloc(size, 1, &(Error){0});
        has_memory = has_memory && band;
        is_whole =
            is_whole && band && source_read_at(source, start + first * stride, band, size) == size;
        for (int i = 0; is_whole && i < count; i++)
            decode(job, first + i, band + i * stride);
        free(band);
        progress_add(&progress, (size_t)count);
    }
    progress_end(&progress);
    source_seek(source, start + rows.count * stride);
    return is_whole || FAIL(error, has_memory ? CUT_OFF : "out of memory");
}

bool rows_encode(FILE *stream, Rows rows, RowEncoder *encode, const void *job, Error *error)
{
    const int step = band_end(rows, 0);
    Progress progress = progress_begin("writing", (size_t)rows.count);
    bool ok = true;
#pragma omp parallel for ordered schedule(dynamic) reduction(&& : ok) if (step < rows.count)
    for (int first = 0; first < rows.count; first += step) {
        const int count = band_end(rows, first) - first;
        uint8_t *band = malloc(count * rows.size);
        size_t size = 0;
        ok = ok && band;
        for (int i = 0; ok && i < count; i++)
            size += encode(job, first + i, band + size);
        if (ok) {
#pragma omp ordered
            fwrite(band, 1, size, stream);
        }
        free(band);
        progress_add(&progress, (size_t)count);
    }
    progress_end(&progress);
    return ok || FAIL(error, "out of memory");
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
           rows_decode(source, (Rows){image->height, image_row_size(image), 0}, plain_row_decode,
                       &(Plain){layout, image}, error);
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

static size_t plain_row_encode(const void *job, int row, uint8_t *bytes)
{
    const Plain *plain = job;
    row_export(plain->image, row_in_image(plain, row), plain->layout, bytes);
    return row_layout_size(plain->layout, plain->image->width);
}

bool rows_write(FILE *stream, const Image *image, RowLayout layout, Error *error)
{
    const size_t size = row_layout_size(layout, image->width);
    return rows_encode(stream, (Rows){image->height, size, 0}, plain_row_encode,
                       &(Plain){layout, image}, error);
}
