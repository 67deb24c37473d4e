#include "files/image/rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "base/threads.h"

/* A thread takes a band of rows at a time, which stays in its cache. */
enum { BAND_SIZE = 128 << 10 };

static int band_rows(Rows rows)
{
    return (int)(BAND_SIZE / rows.size) + 1;
}

typedef struct {
    Rows rows;
    const void *job;
    Progress progress;
    atomic_bool out_of_memory;

    Source *source;
    uint64_t start;
    RowDecoder *decode;
    atomic_bool cut_off;

    FILE *stream;
    RowEncoder *encode;
    atomic_int turn;
} Transfer;

static void bands_decode(void *job, int first, int end)
{
    Transfer *transfer = job;
    const int most = band_rows(transfer->rows);
    const uint64_t stride = transfer->rows.size + transfer->rows.padding;
    uint8_t *band = memory_alloc(most * stride, 1, &(Error){0});
    if (!band)
        transfer->out_of_memory = true;
    for (int top = first; band && top < end && !transfer->cut_off; top += most) {
        const int count = most < end - top ? most : end - top;
        const size_t size = count * stride - transfer->rows.padding;
        if (source_read_at(transfer->source, transfer->start + top * stride, band, size) != size)
            transfer->cut_off = true;
        for (int i = 0; i < count && !transfer->cut_off; i++)
            transfer->decode(transfer->job, top + i, band + i * stride);
        progress_add(&transfer->progress, (size_t)count);
    }
    free(band);
}

bool rows_decode(Source *source, Rows rows, RowDecoder *decode, const void *job, Error *error)
{
    Transfer transfer = {rows,
                         job,
                         progress_begin("reading", (size_t)rows.count),
                         .source = source,
                         .start = source_position(source),
                         .decode = decode};
    parallel_ranges(rows.count, band_rows(rows), bands_decode, &transfer);
    progress_end(&transfer.progress);
    source_seek(source, transfer.start + (uint64_t)rows.count * (rows.size + rows.padding));
    return (!transfer.out_of_memory || FAIL(error, "out of memory")) &&
           (!transfer.cut_off || FAIL(error, CUT_OFF));
}

static void band_encode(void *job, int index)
{
    Transfer *transfer = job;
    const int most = band_rows(transfer->rows), first = index * most;
    const int count = most < transfer->rows.count - first ? most : transfer->rows.count - first;
    uint8_t *band = malloc(count * transfer->rows.size);
    size_t size = 0;
    for (int i = 0; band && i < count; i++)
        size += transfer->encode(transfer->job, first + i, band + size);
    turn_begin(&transfer->turn, index);
    if (band)
        fwrite(band, 1, size, transfer->stream);
    else
        transfer->out_of_memory = true;
    turn_end(&transfer->turn);
    free(band);
    progress_add(&transfer->progress, (size_t)count);
}

bool rows_encode(FILE *stream, Rows rows, RowEncoder *encode, const void *job, Error *error)
{
    Transfer transfer = {rows, job, progress_begin("writing", (size_t)rows.count), .stream = stream,
                         .encode = encode};
    parallel_each((rows.count + band_rows(rows) - 1) / band_rows(rows), band_encode, &transfer);
    progress_end(&transfer.progress);
    return !transfer.out_of_memory || FAIL(error, "out of memory");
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
    return source_check_image_size(source, width, height, 8.0 * (double)row_layout_size(layout, 1),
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
