/* Windows and OS/2 bitmaps. Names in capitals are those of the Win32 documentation. */
#include <stdlib.h>
#include <string.h>

#include "files/image/formats.h"
#include "files/image/rows.h"
#include "files/image/unpack.h"

/* BITMAPFILEHEADER, and the versions of the header that follows it. */
enum { FILE_HEADER_SIZE = 14, CORE_SIZE = 12, INFO_SIZE = 40, WITH_ALPHA_SIZE = 56, V5_SIZE = 124 };
enum { BI_RGB, BI_RLE8, BI_RLE4, BI_BITFIELDS, BI_ALPHABITFIELDS = 6 };

/* What follows a count of 0 in run-length data. More than these begins literal indices. */
enum { END_OF_LINE, END_OF_BITMAP, DELTA };

typedef struct {
    int64_t width, height;
    bool bottom_up;
    int bits;
    uint32_t compression;
    uint32_t masks[4]; /* red, green, blue, alpha */
    uint8_t palette[256][3];
    bool is_grey; /* all of the palette */
} Bmp;

static bool compression_suits(uint32_t compression, int bits)
{
    if (compression == BI_BITFIELDS || compression == BI_ALPHABITFIELDS)
        return bits == 16 || bits == 32;
    if (compression == BI_RLE8 || compression == BI_RLE4)
        return bits == (compression == BI_RLE8 ? 8 : 4);
    return compression == BI_RGB &&
           (bits == 1 || bits == 2 || bits == 4 || (bits % 8 == 0 && bits >= 8 && bits <= 32));
}

static void masks_choose(const uint8_t *info, uint32_t info_size, Bmp *bmp)
{
    static const uint32_t masks_16[4] = {0x7c00, 0x3e0, 0x1f},
                          masks_32[4] = {0xff0000, 0xff00, 0xff};
    memcpy(bmp->masks, bmp->bits == 16 ? masks_16 : masks_32, sizeof bmp->masks);
    if (bmp->compression < BI_BITFIELDS)
        return;
    const bool has_alpha = info_size >= WITH_ALPHA_SIZE || bmp->compression == BI_ALPHABITFIELDS;
    for (size_t c = 0; c < (has_alpha ? 4 : 3); c++)
        bmp->masks[c] = little_endian_32(info + INFO_SIZE + 4 * c);
}

/* Reads all that comes before the texels, and moves on to them. */
static bool header_read(Source *source, Bmp *bmp, Error *error)
{
    uint8_t header[FILE_HEADER_SIZE + WITH_ALPHA_SIZE] = {0};
    const uint8_t *info = header + FILE_HEADER_SIZE;
    source_read(source, header, sizeof header);
    const uint32_t texels_at = little_endian_32(header + 10), info_size = little_endian_32(info);
    const bool is_core = info_size == CORE_SIZE;
    if (source->size < FILE_HEADER_SIZE + CORE_SIZE)
        return FAIL(error, CUT_OFF);
    if ((!is_core && (info_size < INFO_SIZE || info_size > V5_SIZE)) ||
        texels_at < FILE_HEADER_SIZE + info_size)
        return FAIL(error, "is not a BMP file");
    if (source->size <= texels_at)
        return FAIL(error, CUT_OFF);

    const int64_t height =
        (int32_t)(is_core ? little_endian_16(info + 6) : little_endian_32(info + 8));
    *bmp = (Bmp){
        .width = is_core ? little_endian_16(info + 4) : little_endian_32(info + 4),
        .height = height < 0 ? -height : height,
        .bottom_up = height > 0,
        .bits = (int)little_endian_16(info + (is_core ? 10 : 14)),
        .compression = is_core ? BI_RGB : little_endian_32(info + 16),
    };
    bmp->is_grey = bmp->bits <= 8;
    if (!compression_suits(bmp->compression, bmp->bits))
        return FAIL(
            error, "is a kind of BMP that cannot be read (%d bits, compression %u); save it as PNG",
            bmp->bits, bmp->compression);
    masks_choose(info, info_size, bmp);

    source_seek(source, FILE_HEADER_SIZE + info_size);
    for (size_t i = 0; i < COUNT_OF(bmp->palette) && source_position(source) < texels_at; i++) {
        uint8_t entry[4] = {0};
        source_read(source, entry, is_core ? 3 : 4);
        texels_reorder(entry, 1, (RowLayout){.channels = 3, .blue_first = true}, bmp->palette[i]);
        bmp->is_grey &= entry[0] == entry[1] && entry[1] == entry[2];
    }
    source_seek(source, texels_at);
    return true;
}

static uint8_t *row_of(const Bmp *bmp, Image *image, int row_in_file)
{
    return image_row(image, bmp->bottom_up ? image->height - 1 - row_in_file : row_in_file);
}

/* Fields of over 8 bits keep their precision. */
static bool picture_alloc(const Bmp *bmp, Image *image, Error *error)
{
    const bool is_deep = __builtin_popcount(bmp->masks[0]) > 8;
    return image_alloc(image, (int)bmp->width, (int)bmp->height,
                       bmp->is_grey    ? 1
                       : bmp->masks[3] ? 4
                                       : 3,
                       is_deep ? SAMPLE_U16 : SAMPLE_U8, error);
}

static void indices_unpack(const Bmp *bmp, const uint8_t *stored, size_t count, uint8_t *texels)
{
    const int bits = bmp->bits;
    const bool is_grey = bmp->is_grey;
    for (size_t x = 0; x < count; x++) {
        const uint8_t *color = bmp->palette[bits == 8 ? stored[x] : packed_number(stored, x, bits)];
        if (is_grey)
            texels[x] = color[0];
        else
            memcpy(texels + 3 * x, color, 3);
    }
}

static bool plain_read(Source *source, const Bmp *bmp, Image *image, Error *error)
{
    const size_t row_size = (size_t)(bmp->width * bmp->bits + 7) / 8, padding = -row_size & 3;
    if (bmp->bits == 24 ||
        (bmp->bits == 32 && memcmp(bmp->masks, (uint32_t[]){0xff0000, 0xff00, 0xff, 0xff000000},
                                   sizeof bmp->masks) == 0)) {
        const RowLayout layout = {.channels = bmp->bits / 8,
                                  .blue_first = true,
                                  .bottom_up = bmp->bottom_up,
                                  .padding = (int)padding};
        return rows_read(source, bmp->width, bmp->height, layout, image, error);
    }
    if (!source_check_promise(source, bmp->width, bmp->height, bmp->bits, error) ||
        !picture_alloc(bmp, image, error))
        return false;
    uint8_t *stored = memory_alloc(row_size, 1, error);
    bool ok = stored != NULL;
    for (int y = 0; ok && y < image->height; y++) {
        ok = source_take(source, stored, row_size, error);
        source_seek(source, source_position(source) + padding);
        if (ok && bmp->bits <= 8)
            indices_unpack(bmp, stored, (size_t)image->width, row_of(bmp, image, y));
        else if (ok)
            bit_fields_unpack(stored, bmp->bits / 8, bmp->masks, image, row_of(bmp, image, y));
    }
    free(stored);
    return ok;
}

/* Decodes runs until the last row is full or the file says that the bitmap ends. */
static bool runs_decode(Source *source, const Bmp *bmp, Image *image, Error *error)
{
    int x = 0, y = 0;
    while (y < image->height && (y < image->height - 1 || x < image->width)) {
        int count = source_byte(source);
        const int code = source_byte(source);
        uint8_t indices[256];
        if (code == EOF)
            return FAIL(error, CUT_OFF);
        if (count > 0) {
            memset(indices, code, (size_t)count);
        } else if (code == END_OF_BITMAP) {
            return true;
        } else if (code == END_OF_LINE) {
            x = 0;
            y++;
        } else if (code == DELTA) {
            if (!source_take(source, indices, 2, error))
                return false;
            x += indices[0];
            y += indices[1];
        } else {
            count = code;
            if (!source_take(source, indices, (size_t)(count * bmp->bits + 15) / 16 * 2, error))
                return false;
        }
        /* Some writers encode the padding of a row too. */
        if (x + count > image->width + UINT8_MAX)
            return FAIL(error, "is a damaged BMP file (a run leaves its row)");
        if (count > 0 && x < image->width)
            indices_unpack(bmp, indices,
                           (size_t)(count < image->width - x ? count : image->width - x),
                           row_of(bmp, image, y) + (size_t)x * image_texel_size(image));
        x += count;
    }
    return true;
}

bool bmp_read(Source *source, Image *image, Error *error)
{
    Bmp bmp;
    if (!header_read(source, &bmp, error))
        return false;
    if (bmp.compression != BI_RLE8 && bmp.compression != BI_RLE4)
        return plain_read(source, &bmp, image, error);
    if (!source_check_promise(source, bmp.width, bmp.height, 16.0 / UINT8_MAX, error) ||
        !picture_alloc(&bmp, image, error))
        return false;
    memset(image->data, 0, image_row_size(image) * (size_t)image->height); /* for skipped texels */
    return runs_decode(source, &bmp, image, error);
}
