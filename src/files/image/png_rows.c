#include "files/image/png_rows.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "files/image/deflate.h"
#include "files/image/png_filter.h"
#include "files/image/rows.h"

enum { BAND_SIZE = 512 << 10 };

/* A place among the file's chunks (section 5.3 of the specification). */
typedef struct {
    Source *source;
    uint8_t type[4];
    uint32_t left, crc; /* of the chunk's data: how much is to come, and the sum so far */
    Bytes piece;        /* data that lies in the source's buffer, and is in the sum already */
} Chunks;

typedef struct {
    Chunks chunks;
    void *unpacker;
    Image *image;
    size_t line_size; /* of a row with its filter's number before it */
    int band_height;
    uint8_t *bands[2]; /* one is inflated while the other is unfiltered */
    uint8_t *above;    /* the last row of the band before */
} Reader;

static bool chunk_is(const Chunks *chunks, const char *type)
{
    return memcmp(chunks->type, type, sizeof chunks->type) == 0;
}

static bool chunk_begin(Chunks *chunks, Error *error)
{
    uint8_t head[CHUNK_HEAD_SIZE];
    if (!source_take(chunks->source, head, sizeof head, error))
        return false;
    chunks->left = png_get_uint_32(head);
    memcpy(chunks->type, head + 4, sizeof chunks->type);
    chunks->crc = DEFLATE.crc(0, chunks->type, sizeof chunks->type);
    return true;
}

static bool piece_take(Chunks *chunks, Error *error)
{
    Source *source = chunks->source;
    if (!source_fill(source))
        return FAIL(error, CUT_OFF);
    const size_t in_hand = (size_t)(source->end - source->next);
    const uint32_t size = in_hand < chunks->left ? (uint32_t)in_hand : chunks->left;
    chunks->piece = (Bytes){(uint8_t *)source->next, size};
    chunks->crc = DEFLATE.crc(chunks->crc, source->next, size);
    chunks->left -= size;
    source->next += size;
    return true;
}

/* Passes what is left of the chunk. Damage matters only where the picture is. */
static bool chunk_end(Chunks *chunks, Error *error)
{
    while (chunks->left)
        if (!piece_take(chunks, error))
            return false;
    uint8_t crc[4];
    if (!source_take(chunks->source, crc, sizeof crc, error))
        return false;
    return png_get_uint_32(crc) == chunks->crc || !chunk_is(chunks, "IDAT") ||
           FAIL(error, PNG_DAMAGED("IDAT: CRC error"));
}

static bool chunk_next(Chunks *chunks, Error *error)
{
    return chunk_end(chunks, error) && chunk_begin(chunks, error);
}

static bool chunks_finish(Chunks *chunks, Error *error)
{
    while (!chunk_is(chunks, "IEND"))
        if (!chunk_next(chunks, error))
            return false;
    return chunk_end(chunks, error);
}

static bool picture_piece_take(Chunks *chunks, Error *error)
{
    while (!chunks->left && chunk_is(chunks, "IDAT"))
        if (!chunk_next(chunks, error))
            return false;
    return chunk_is(chunks, "IDAT") ? piece_take(chunks, error) : FAIL(error, CUT_OFF);
}

/* Bands before the first and after the last have no rows. */
static int band_rows(const Reader *reader, int band)
{
    const int left = reader->image->height - band * reader->band_height;
    if (band < 0 || left < 0)
        return 0;
    return left < reader->band_height ? left : reader->band_height;
}

static bool band_inflate(Reader *reader, int band, Error *error)
{
    uint8_t *lines = reader->bands[band % 2];
    const size_t size = (size_t)band_rows(reader, band) * reader->line_size;
    for (Bytes room = {lines, size}; room.size;) {
        if (!DEFLATE.unpack(reader->unpacker, &reader->chunks.piece, &room))
            return FAIL(error, PNG_DAMAGED("IDAT: bad or too little compressed data"));
        if (room.size && !reader->chunks.piece.size && !picture_piece_take(&reader->chunks, error))
            return false;
    }
    for (size_t at = 0; at < size; at += reader->line_size)
        if (lines[at] > FILTER_PAETH)
            return FAIL(error, PNG_DAMAGED("IDAT: unknown filter"));
    return true;
}

static void band_unfilter(const Reader *reader, int band)
{
    const Image *image = reader->image;
    const RowLayout layout = {.channels = image->channels, .type = image->type, .big_endian = true};
    RowPair rows = {NULL, reader->above, image_row_size(image), image_texel_size(image)};
    for (int i = 0; i < band_rows(reader, band); i++) {
        uint8_t *line = reader->bands[band % 2] + (size_t)i * reader->line_size;
        rows.row = line + 1;
        png_filter_undo((PngFilter)line[0], rows);
        texels_reorder(rows.row, image->width, layout,
                       image_row(image, band * reader->band_height + i));
        rows.above = rows.row;
    }
    memmove(reader->above, rows.above, rows.size);
}

static bool bands_read(Reader *reader, Error *error)
{
    Progress progress = progress_begin("reading PNG", (size_t)reader->image->height);
    bool ok = true;
    for (int band = 0; ok && (band_rows(reader, band) || band_rows(reader, band - 1)); band++) {
#pragma omp parallel sections if (band_rows(reader, band) && band_rows(reader, band - 1))
        {
#pragma omp section
            ok = band_inflate(reader, band, error);
#pragma omp section
            band_unfilter(reader, band - 1);
        }
        progress_add(&progress, (size_t)band_rows(reader, band - 1));
    }
    progress_end(&progress);
    return ok;
}

bool png_rows_read(Source *source, Image *image, Error *error)
{
    const size_t line_size = 1 + image_row_size(image), band_height = BAND_SIZE / line_size + 1;
    Reader reader = {
        .chunks.source = source,
        .unpacker = DEFLATE.unpacker_create(error),
        .image = image,
        .line_size = line_size,
        .band_height = (int)band_height,
        .bands = {memory_alloc(band_height, line_size, error),
                  memory_alloc(band_height, line_size, error)},
        .above = memory_zeroed(1, line_size, error),
    };
    const bool ok = reader.unpacker && reader.bands[0] && reader.bands[1] && reader.above &&
                    chunk_begin(&reader.chunks, error) &&
                    picture_piece_take(&reader.chunks, error) && bands_read(&reader, error) &&
                    chunks_finish(&reader.chunks, error);
    DEFLATE.unpacker_free(reader.unpacker);
    free(reader.bands[0]);
    free(reader.bands[1]);
    free(reader.above);
    return ok;
}
