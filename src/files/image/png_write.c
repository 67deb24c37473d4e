/* Writing PNG. Threads filter and compress strips of rows independently, which libpng cannot do,
 * and each strip becomes one IDAT chunk. The file does not depend on the number of threads. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/progress.h"
#include "base/threads.h"
#include "files/image/rows.h"

/* Small strips share the work evenly, and large ones compress better. */
enum { STRIPS_WANTED = 16, STRIP_LEAST_SIZE = 128 << 10, STRIP_MOST_SIZE = 1 << 20 };

/* Each filter is tried on 1 / TRIAL_SHARE of a strip's rows. */
enum { TRIAL_SHARE = 32 };

/* The zeros before a row stand for the texel to its left. */
enum { ROW_MARGIN = 8 };

typedef struct {
    const Image *image;
    RowLayout layout;
    size_t row_size;
    uint8_t *rows[2]; /* two rows of the image, in the file's byte order */
    Bytes lines;      /* each filtered row, after its filter's number */
    Bytes packed;
} Strip;

/* Deflate stores data that does not shrink as it is, in blocks with headers of five bytes. */
static size_t packed_bound(size_t size)
{
    return size + size / 256 + 64;
}

/* lines_deflate() makes blocks that refer to nothing before them, are not final and end on a whole
 * byte, so that the strips join into one stream. */
#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#define adler32_z isal_adler32
#define crc32_z crc32_gzip_refl

static bool lines_deflate(Strip *strip)
{
    uint8_t *tables = malloc(ISAL_DEF_LVL2_DEFAULT);
    struct isal_zstream *stream = calloc(1, sizeof *stream);
    bool ok = tables && stream;
    if (ok) {
        isal_deflate_stateless_init(stream);
        stream->level = 2;
        stream->level_buf = tables;
        stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
        stream->flush = FULL_FLUSH;
        stream->next_in = strip->lines.data;
        stream->avail_in = (uint32_t)strip->lines.size;
        stream->next_out = strip->packed.data;
        stream->avail_out = (uint32_t)packed_bound(strip->lines.size);
        ok = isal_deflate_stateless(stream) == COMP_OK;
        strip->packed.size = stream->total_out;
    }
    free(tables);
    free(stream);
    return ok;
}
#else
static bool lines_deflate(Strip *strip)
{
    enum { LEVEL = 2, MEMORY_LEVEL = 8, NO_WRAPPER = -MAX_WBITS };
    z_stream stream = {.next_in = strip->lines.data,
                       .avail_in = (uInt)strip->lines.size,
                       .next_out = strip->packed.data,
                       .avail_out = (uInt)packed_bound(strip->lines.size)};
    const bool ok = deflateInit2(&stream, LEVEL, Z_DEFLATED, NO_WRAPPER, MEMORY_LEVEL,
                                 Z_DEFAULT_STRATEGY) == Z_OK &&
                    deflate(&stream, Z_SYNC_FLUSH) == Z_OK;
    strip->packed.size = stream.total_out;
    deflateEnd(&stream);
    return ok;
}
#endif

/* Section 9 of the specification. Paeth's filter subtracts whichever neighbour is nearest to
 * left + above - corner. With the first two sorted into low and high, that is high until the corner
 * is a third of the way from low to high, low from two thirds on, and the corner in between. */
static void row_filter(int filter, const uint8_t *row, const uint8_t *above, size_t size,
                       size_t texel_size, uint8_t *differences)
{
    const uint8_t *left = row - texel_size, *corner = above - texel_size;
    if (filter == PNG_FILTER_VALUE_NONE) {
        memcpy(differences, row, size);
    } else if (filter != PNG_FILTER_VALUE_PAETH) {
        const uint8_t *neighbour = filter == PNG_FILTER_VALUE_UP ? above : left;
#pragma omp simd
        for (size_t i = 0; i < size; i++)
            differences[i] = row[i] - neighbour[i];
    } else {
#pragma omp simd
        for (size_t i = 0; i < size; i++) {
            const uint8_t a = left[i], b = above[i], c = corner[i];
            const uint8_t low = a < b ? a : b, high = a < b ? b : a;
            const int16_t lean = (int16_t)(3 * c - a - b);
            const uint8_t low_or_corner = lean >= high ? low : c;
            differences[i] = row[i] - (lean <= low ? high : low_or_corner);
        }
    }
}

static bool rows_pack(Strip *strip, int first, int count, int filter)
{
    memset(strip->rows[1], 0, strip->row_size);
    if (first > 0)
        row_export(strip->image, first - 1, strip->layout, strip->rows[1]);
    uint8_t *line = strip->lines.data;
    for (int i = 0; i < count; i++, line += strip->row_size) {
        row_export(strip->image, first + i, strip->layout, strip->rows[i % 2]);
        *line++ = (uint8_t)filter;
        row_filter(filter, strip->rows[i % 2], strip->rows[1 - i % 2], strip->row_size,
                   row_layout_size(strip->layout, 1), line);
    }
    strip->lines.size = (size_t)(line - strip->lines.data);
    return lines_deflate(strip);
}

/* Picks the filter by compressing the middle rows with each. The usual guess, the least sum of
 * differences, is a poor one for normals from 8-bit heights: they have few distinct colours, which
 * repeat only while they are unfiltered. The caller frees lines.data, which holds all the memory.
 */
static bool strip_pack(Strip *strip, int first, int count)
{
    static const int filters[] = {PNG_FILTER_VALUE_PAETH, PNG_FILTER_VALUE_UP, PNG_FILTER_VALUE_SUB,
                                  PNG_FILTER_VALUE_NONE};
    const size_t room = packed_bound((size_t)count * (1 + strip->row_size));
    strip->lines.data = malloc(2 * (room + ROW_MARGIN + strip->row_size));
    if (!strip->lines.data)
        return false;
    strip->packed.data = strip->lines.data + room;
    strip->rows[0] = memset(strip->packed.data + room, 0, 2 * (ROW_MARGIN + strip->row_size));
    strip->rows[0] += ROW_MARGIN;
    strip->rows[1] = strip->rows[0] + strip->row_size + ROW_MARGIN;

    const int trial = count / TRIAL_SHARE + 1;
    int best = filters[0];
    for (size_t i = 0, least = SIZE_MAX; i < COUNT_OF(filters); i++) {
        if (rows_pack(strip, first + (count - trial) / 2, trial, filters[i]) &&
            strip->packed.size < least) {
            least = strip->packed.size;
            best = filters[i];
        }
    }
    return rows_pack(strip, first, count, best);
}

static void chunk_write(FILE *stream, const char *type, const uint8_t *data, size_t size)
{
    uint8_t head[8], tail[4];
    png_save_uint_32(head, (uint32_t)size);
    memcpy(head + 4, type, 4);
    png_save_uint_32(tail, (uint32_t)crc32_z(crc32_z(0, head + 4, 4), data, size));
    fwrite(head, 1, sizeof head, stream);
    fwrite(data, 1, size, stream);
    fwrite(tail, 1, sizeof tail, stream);
}

typedef struct {
    FILE *stream;
    Strip blank;
    int strip_rows;
    Progress progress;
    atomic_int turn;
    uLong adler; /* of the strips that are written */
    bool ok;
} Writing;

static void strip_write(void *job, int index)
{
    Writing *writing = job;
    Strip strip = writing->blank;
    const int first = index * writing->strip_rows, left = strip.image->height - first;
    const int count = writing->strip_rows < left ? writing->strip_rows : left;
    const bool packed = strip_pack(&strip, first, count);
    const uLong sum = packed ? adler32_z(1, strip.lines.data, strip.lines.size) : 0;
    turn_begin(&writing->turn, index);
    writing->ok = writing->ok && packed;
    if (writing->ok) {
        writing->adler = adler32_combine(writing->adler, sum, (z_off_t)strip.lines.size);
        chunk_write(writing->stream, "IDAT", strip.packed.data, strip.packed.size);
    }
    turn_end(&writing->turn);
    free(strip.lines.data);
    progress_add(&writing->progress, (size_t)count);
}

static bool strips_write(FILE *stream, const Image *image, RowLayout layout)
{
    const size_t row_size = row_layout_size(layout, image->width);
    size_t size = row_size * (size_t)image->height / STRIPS_WANTED;
    size = size < STRIP_LEAST_SIZE ? STRIP_LEAST_SIZE : size;
    const int step = (int)((size < STRIP_MOST_SIZE ? size : STRIP_MOST_SIZE) / (1 + row_size)) + 1;
    Writing writing = {.stream = stream,
                       .blank = {.image = image, .layout = layout, .row_size = row_size},
                       .strip_rows = step,
                       .progress = progress_begin("writing PNG", (size_t)image->height),
                       .adler = 1,
                       .ok = true};
    chunk_write(stream, "IDAT", (const uint8_t[]){0x78, 0x01}, 2); /* RFC 1950's header */
    parallel_each((image->height + step - 1) / step, strip_write, &writing);
    progress_end(&writing.progress);
    uint8_t ending[6] = {0x03, 0x00}; /* an empty final block, then the checksum */
    png_save_uint_32(ending + 2, (uint32_t)writing.adler);
    chunk_write(stream, "IDAT", ending, sizeof ending);
    return writing.ok;
}

bool png_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    (void)extension;
    static const uint8_t color_types[] = {0, PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB,
                                          PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    const RowLayout layout = {.channels = image->channels == 2 ? 3 : image->channels,
                              .type = image->type == SAMPLE_U8 ? SAMPLE_U8 : SAMPLE_U16,
                              .big_endian = true};
    uint8_t header[13] = {[8] = layout.type == SAMPLE_U8 ? 8 : 16, color_types[image->channels]};
    png_save_uint_32(header, (uint32_t)image->width);
    png_save_uint_32(header + 4, (uint32_t)image->height);
    fputs("\x89PNG\r\n\x1a\n", stream);
    chunk_write(stream, "IHDR", header, sizeof header);
    if (!strips_write(stream, image, layout))
        return FAIL(error, "out of memory");
    chunk_write(stream, "IEND", header, 0);
    return true;
}
