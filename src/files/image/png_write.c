/* Writing PNG. Threads filter and compress strips of rows apart from each other, and each strip
 * becomes one IDAT chunk. The strips follow from the image's size alone, so the file does not
 * depend on the number of threads. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/progress.h"
#include "base/threads.h"
#include "files/image/deflate.h"
#include "files/image/formats.h"
#include "files/image/png_filter.h"
#include "files/image/rows.h"

/* Small strips share the work evenly, and large ones compress better. */
enum { STRIPS_WANTED = 16, STRIP_LEAST_SIZE = 128 << 10, STRIP_MOST_SIZE = 1 << 20 };

/* A thread holds a strip twice over. This keeps all of that to half the size of the image. */
enum { STRIPS_FOR_EACH_THREAD = 4 };

/* Filters are tried on one row in so many. */
enum { TRIAL_SHARE = 32 };

typedef struct {
    FILE *stream;
    const Image *image;
    RowLayout layout;
    size_t line_size; /* of a row with its filter's number before it */
    int strip_height;
    uint32_t adler; /* of the strips written so far */
    Progress progress;
} Writer;

/* One thread's memory. */
typedef struct {
    RowPair rows;
    Bytes lines, packed;
} Strip;

static void chunk_write(FILE *stream, const char *type, const uint8_t *data, size_t size)
{
    uint8_t head[8], tail[4];
    png_save_uint_32(head, (uint32_t)size);
    memcpy(head + 4, type, 4);
    png_save_uint_32(tail, DEFLATE.crc(DEFLATE.crc(0, head + 4, 4), data, size));
    fwrite(head, 1, sizeof head, stream);
    fwrite(data, 1, size, stream);
    fwrite(tail, 1, sizeof tail, stream);
}

static void head_write(const Writer *writer)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t color_types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    static const uint8_t zlib_header[] = {0x78, 0x01}; /* RFC 1950: deflate, a window of 32 KiB */
    uint8_t header[13] = {
        [8] = (uint8_t)(8 * sample_size(writer->layout.type)),
        [9] = color_types[writer->layout.channels],
    };
    png_save_uint_32(header, (uint32_t)writer->image->width);
    png_save_uint_32(header + 4, (uint32_t)writer->image->height);
    fwrite(signature, 1, sizeof signature, writer->stream);
    chunk_write(writer->stream, "IHDR", header, sizeof header);
    chunk_write(writer->stream, "IDAT", zlib_header, sizeof zlib_header);
}

static void tail_write(const Writer *writer)
{
    uint8_t ending[6] = {0x03, 0x00}; /* an empty final block, then the checksum */
    png_save_uint_32(ending + 2, writer->adler);
    chunk_write(writer->stream, "IDAT", ending, sizeof ending);
    chunk_write(writer->stream, "IEND", ending, 0);
}

/* Filters `count` rows into strip->lines, and compresses those into strip->packed. */
static bool rows_pack(const Writer *writer, int first, int count, PngFilter filter, Strip *strip,
                      Error *error)
{
    RowPair rows = strip->rows;
    if (first > 0)
        row_export(writer->image, first - 1, writer->layout, rows.above);
    else
        memset(rows.above, 0, rows.size);
    for (int i = 0; i < count; i++) {
        uint8_t *line = strip->lines.data + (size_t)i * writer->line_size;
        row_export(writer->image, first + i, writer->layout, rows.row);
        line[0] = (uint8_t)filter;
        png_filter_apply(filter, rows, line + 1);
        rows = (RowPair){rows.above, rows.row, rows.size, rows.texel_size};
    }
    strip->lines.size = (size_t)count * writer->line_size;
    return DEFLATE.pack(strip->lines, &strip->packed, error);
}

/* Picks the filter by compressing the middle rows with each. The usual guess, the least sum of
 * differences, is a poor one for normals from 8-bit heights: they have few distinct colours, which
 * repeat only while they are unfiltered. */
static bool strip_pack(const Writer *writer, int first, int count, Strip *strip, Error *error)
{
    static const PngFilter filters[] = {FILTER_PAETH, FILTER_UP, FILTER_SUB, FILTER_NONE};
    const int trial = count / TRIAL_SHARE + 1;
    PngFilter best = filters[0];
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (!rows_pack(writer, first + (count - trial) / 2, trial, filters[i], strip, error))
            return false;
        if (strip->packed.size < least) {
            least = strip->packed.size;
            best = filters[i];
        }
    }
    return rows_pack(writer, first, count, best, strip, error);
}

/* Makes the strips that OpenMP gives to this thread, and writes each when its turn comes. */
static bool strips_write(Writer *writer, Error *error)
{
    const int height = writer->image->height, step = writer->strip_height;
    const size_t row_size = writer->line_size - 1, size = (size_t)step * writer->line_size;
    Strip strip = {
        .rows = {memory_alloc(row_size, 1, error), memory_alloc(row_size, 1, error), row_size,
                 row_layout_size(writer->layout, 1)},
        .lines.data = memory_alloc(size, 1, error),
        .packed.data = memory_alloc(deflate_bound(size), 1, error),
    };
    bool ok = strip.rows.row && strip.rows.above && strip.lines.data && strip.packed.data;
#pragma omp for ordered schedule(dynamic)
    for (int first = 0; first < height; first += step) {
        const int count = step < height - first ? step : height - first;
        ok = ok && strip_pack(writer, first, count, &strip, error);
        if (!ok)
            continue;
        const uint32_t adler = DEFLATE.adler(1, strip.lines.data, strip.lines.size);
#pragma omp ordered
        {
            writer->adler =
                (uint32_t)adler32_combine(writer->adler, adler, (z_off_t)strip.lines.size);
            chunk_write(writer->stream, "IDAT", strip.packed.data, strip.packed.size);
        }
        progress_add(&writer->progress, (size_t)count);
    }
    free(strip.rows.row);
    free(strip.rows.above);
    free(strip.lines.data);
    free(strip.packed.data);
    return ok;
}

static int strip_height(size_t line_size, int height)
{
    size_t size = line_size * (size_t)height / STRIPS_WANTED;
    size = size < STRIP_LEAST_SIZE ? STRIP_LEAST_SIZE : size;
    size = size > STRIP_MOST_SIZE ? STRIP_MOST_SIZE : size;
    return (int)(size / line_size) + 1;
}

static int workers_count(const Writer *writer)
{
    const int most = writer->image->height / writer->strip_height / STRIPS_FOR_EACH_THREAD + 1;
    return most < thread_count() ? most : thread_count();
}

bool png_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    (void)extension;
    const RowLayout layout = {
        .channels = image->channels == 2 ? 3 : image->channels,
        .type = image->type == SAMPLE_U8 ? SAMPLE_U8 : SAMPLE_U16,
        .big_endian = true,
    };
    const size_t line_size = 1 + row_layout_size(layout, image->width);
    Writer writer = {
        .stream = stream,
        .image = image,
        .layout = layout,
        .line_size = line_size,
        .strip_height = strip_height(line_size, image->height),
        .adler = 1,
        .progress = progress_begin("writing PNG", (size_t)image->height),
    };
    head_write(&writer);
    bool ok = true;
#pragma omp parallel num_threads(workers_count(&writer))
    {
        Error own;
        if (!strips_write(&writer, &own))
            thread_fail(&own, &ok, error);
    }
    progress_end(&writer.progress);
    tail_write(&writer);
    return ok;
}
