/* Windows and OS/2 bitmaps. Names in capitals are those of the Win32 documentation. */
#include <string.h>

#include "files/image/fields.h"
#include "files/image/rows.h"
#include "files/image/unpack.h"

/* BITMAPFILEHEADER, and the versions of the header that follows it. */
enum { FILE_HEADER_SIZE = 14, CORE_SIZE = 12, INFO_SIZE = 40, WITH_ALPHA_SIZE = 56, V5_SIZE = 124 };
enum { BI_RGB, BI_RLE8, BI_RLE4, BI_BITFIELDS, BI_ALPHABITFIELDS = 6 };

/* What follows a count of 0 in run-length data. A higher code is a number of literal indices. */
enum { END_OF_LINE, END_OF_BITMAP, DELTA };

typedef struct {
    int64_t width, height;
    bool bottom_up;
    int bits;
    uint32_t compression;
    PixelLayout pixels; /* if a texel has over 8 bits */
    uint8_t palette[256][3];
    bool is_grey; /* every colour of the palette is grey */
    Image *image;
} Bmp;

static bool compression_is_supported(uint32_t compression, int bits)
{
    if (compression == BI_BITFIELDS || compression == BI_ALPHABITFIELDS)
        return bits == 16 || bits == 32;
    if (compression == BI_RLE8 || compression == BI_RLE4)
        return bits == (compression == BI_RLE8 ? 8 : 4);
    return compression == BI_RGB &&
           (bits == 1 || bits == 2 || bits == 4 || (bits % 8 == 0 && bits >= 8 && bits <= 32));
}

static bool masks_read(const uint8_t *info, uint32_t info_size, Bmp *bmp)
{
    static const uint32_t masks_16[4] = {0x7c00, 0x3e0, 0x1f},
                          masks_24[4] = {0xff0000, 0xff00, 0xff};
    const bool has_alpha = info_size >= WITH_ALPHA_SIZE || bmp->compression == BI_ALPHABITFIELDS;
    uint32_t stored[4] = {0};
    memcpy(stored, info + INFO_SIZE, (has_alpha ? 4 : 3) * sizeof *stored);
    bmp->pixels.size = (uint8_t)(bmp->bits / 8);
    return bmp->bits <= 8 ||
           pixels_set_masks(&bmp->pixels, bmp->compression >= BI_BITFIELDS ? stored
                                          : bmp->bits == 16                ? masks_16
                                                                           : masks_24);
}

/* Reads the headers and the palette, and moves the source to the texels. */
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
    if (!compression_is_supported(bmp->compression, bmp->bits) || !masks_read(info, info_size, bmp))
        return FAIL(
            error, "is a kind of BMP that cannot be read (%d bits, compression %u); save it as PNG",
            bmp->bits, bmp->compression);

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

static int row_in_image(const Bmp *bmp, int row_in_file)
{
    return bmp->bottom_up ? bmp->image->height - 1 - row_in_file : row_in_file;
}

static void indices_unpack(const Bmp *bmp, const uint8_t *stored, int left, int row, int count)
{
    const Image *image = bmp->image;
    for (int i = 0; i < count && left + i < image->width; i++)
        memcpy(image_texel(image, left + i, row_in_image(bmp, row)),
               bmp->palette[packed_number(stored, (size_t)i, bmp->bits)], (size_t)image->channels);
}

static void row_decode(const void *job, int row, uint8_t *bytes)
{
    const Bmp *bmp = job;
    if (bmp->bits <= 8)
        indices_unpack(bmp, bytes, 0, row, bmp->image->width);
    else
        pixels_unpack(&bmp->pixels, bytes, bmp->image, row_in_image(bmp, row));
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
        indices_unpack(bmp, indices, x, y, count);
        x += count;
    }
    return true;
}

bool bmp_read(Source *source, Image *image, Error *error)
{
    Bmp bmp;
    if (!header_read(source, &bmp, error))
        return false;
    const bool has_runs = bmp.compression == BI_RLE8 || bmp.compression == BI_RLE4;
    const int channels = bmp.is_grey ? 1 : bmp.pixels.bits[3] ? 4 : 3;
    if (!source_check_image_size(source, bmp.width, bmp.height,
                                 has_runs ? 16.0 / UINT8_MAX : bmp.bits, error) ||
        !image_alloc(image, (int)bmp.width, (int)bmp.height, channels,
                     pixels_sample_type(&bmp.pixels), error))
        return false;
    bmp.image = image;
    const size_t size = (size_t)(bmp.width * bmp.bits + 7) / 8;
    if (!has_runs)
        return rows_decode(source, (Rows){image->height, size, -size & 3}, row_decode, &bmp, error);
    memset(image->data, 0, image_row_size(image) * (size_t)image->height); /* for skipped texels */
    return runs_decode(source, &bmp, image, error);
}
