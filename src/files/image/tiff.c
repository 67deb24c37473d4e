/* Reading the first picture of a TIFF, with libtiff. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tiffio.h>

#include "files/image/formats.h"
#include "files/image/unpack.h"
#include "texture/blocks/bits.h"

typedef struct {
    TIFF *tiff;
    const Source *source;
    uint64_t position;
    bool cut_off, failed;
    Error error; /* libtiff's first error */
} Reader;

/* How a grey or RGB picture is stored. A block is a tile, or else one row. */
typedef struct {
    uint32_t width, height, block_width, block_height;
    int kind, bits;  /* the tags SampleFormat and BitsPerSample */
    int interleaved; /* samples a texel in one block: 1 if each sample has a plane of its own */
    int colors;      /* 1 or 3; alpha, if there is any, is the next sample */
    bool alpha, premultiplied, min_is_white;
    float no_data; /* a stored number that marks a hole, or NaN */
} Layout;

static tmsize_t on_read(thandle_t handle, void *bytes, tmsize_t size)
{
    Reader *reader = handle;
    const size_t count = source_read_at(reader->source, reader->position, bytes, (size_t)size);
    reader->position += count;
    reader->cut_off |= count < (size_t)size;
    return (tmsize_t)count;
}

static toff_t on_size(thandle_t handle)
{
    return ((const Reader *)handle)->source->size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence)
{
    Reader *reader = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_CUR ? reader->position : on_size(handle);
    return reader->position = offset;
}

static int on_close(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Returning 1 keeps libtiff from printing. */
PRINTF_LIKE(4, 0)
static int on_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list list)
{
    (void)tiff, (void)module;
    Reader *reader = handle;
    if (!reader->failed)
        vsnprintf(reader->error.message, sizeof reader->error.message, format, list);
    reader->failed = true;
    return 1;
}

/* The JPEG and fax decoders only warn of damage, and fill in what is lost. */
PRINTF_LIKE(4, 0)
static int on_warning(TIFF *tiff, void *handle, const char *module, const char *format,
                      va_list list)
{
    const bool lost = module && (strstr(module, "JPEGLib") || strstr(module, "Fax"));
    return lost ? on_error(tiff, handle, module, format, list) : 1;
}

/* Checks a call to libtiff, which reports success even if a tag such as the palette is cut off. */
static bool reader_check(const Reader *reader, bool succeeded, Error *error)
{
    if (reader->cut_off)
        return FAIL(error, CUT_OFF);
    return (succeeded && !reader->failed) ||
           FAIL(error, "cannot be read as TIFF (%s)",
                reader->failed ? reader->error.message : "it is damaged");
}

static int tag_short(TIFF *tiff, uint32_t tag, uint16_t otherwise)
{
    uint16_t value = otherwise;
    TIFFGetField(tiff, tag, &value);
    return value;
}

/* GDAL_NODATA is text. Versions of libtiff that do not know the tag return its length too. */
static float tag_no_data(TIFF *tiff)
{
    const TIFFField *field = TIFFFindField(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    uint32_t count = 0;
    char *text = NULL, digits[64];
    if (field && TIFFFieldPassCount(field))
        TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &count, &text);
    else if (field && TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &text))
        count = (uint32_t)strlen(text);
    if (!text || count >= sizeof digits)
        return NAN;
    snprintf(digits, sizeof digits, "%.*s", (int)count, text);
    const float value = strtof(digits, &text);
    return text > digits ? value : NAN;
}

/* Refuses a size that is over the limits, or that the file is too short to hold. */
static bool size_check(const Reader *reader, uint32_t width, uint32_t height, Error *error)
{
    const int compression = tag_short(reader->tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    const double bits = tag_short(reader->tiff, TIFFTAG_BITSPERSAMPLE, 1);
    const bool common = compression == COMPRESSION_LZW || compression == COMPRESSION_PACKBITS ||
                        compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_JPEG;
    /* LZW packs best of the common methods, and no string is longer than its table. */
    const double best_ratio = compression == COMPRESSION_NONE ? 1 : common ? 4096 : 1 << 18;
    return source_check_image_size(reader->source, width, height, bits / best_ratio, error);
}

/* Palettes, CMYK, YCbCr and Lab, which libtiff turns into 8-bit colour. */
static bool picture_render(Reader *reader, const Layout *layout, Image *image, Error *error)
{
    char reason[1024];
    if (!TIFFRGBAImageOK(reader->tiff, reason))
        return FAIL(error, "is a kind of TIFF that cannot be read (%s); save it as grey or RGB",
                    reason);
    Image rgba;
    const int as_stored = tag_short(reader->tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const bool ok =
        image_alloc(&rgba, (int)layout->width, (int)layout->height, 4, SAMPLE_U8, error) &&
        reader_check(reader,
                     TIFFReadRGBAImageOriented(reader->tiff, layout->width, layout->height,
                                               rgba.data, as_stored, true),
                     error) &&
        image_convert(&rgba, 3, SAMPLE_U8, image, error);
    image_free(&rgba);
    return ok;
}

/* Grey signed integers are elevations, and so keep their own numbers, as floats do. */
static bool keeps_numbers(const Layout *layout)
{
    return layout->kind == SAMPLEFORMAT_IEEEFP ||
           (layout->kind == SAMPLEFORMAT_INT && layout->colors + layout->alpha == 1);
}

/* Other integers run from 0 at their type's lowest value to 1 at its highest. */
static Range numbers_of(const Layout *layout)
{
    const float levels = ldexpf(1, layout->bits);
    const float lowest = layout->kind == SAMPLEFORMAT_INT ? -levels / 2 : 0;
    return keeps_numbers(layout) ? (Range){0, 1} : (Range){lowest, lowest + levels - 1};
}

static bool samples_describe(TIFF *tiff, int photometric, Layout *layout, Error *error)
{
    const int count = tag_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    const int bits = layout->bits = tag_short(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    const int kind = tag_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    layout->kind = kind == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : kind;
    layout->interleaved =
        tag_short(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE ? 1 : count;
    layout->colors = photometric == PHOTOMETRIC_RGB && count >= 3 ? 3 : 1;
    layout->min_is_white = photometric == PHOTOMETRIC_MINISWHITE;

    uint16_t extra_count = 0, *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const int extra = extra_count ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    layout->alpha =
        count > layout->colors && (extra != EXTRASAMPLE_UNSPECIFIED || layout->colors == 3);
    layout->premultiplied = layout->alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    layout->no_data = layout->colors + layout->alpha == 1 ? tag_no_data(tiff) : NAN;

    /* Programs disagree on the byte order of 24 bits. */
    const bool known = kind == SAMPLEFORMAT_IEEEFP ? bits == 16 || bits == 32 || bits == 64
                                                   : layout->kind <= SAMPLEFORMAT_INT &&
                                                         ((bits >= 1 && bits <= 16) || bits == 32);
    return known ||
           FAIL(error,
                "has %d-bit samples of a kind that cannot be read; save it with 8, 16 or 32 bits",
                bits);
}

/* libtiff gives whole bytes in the machine's order, and other sizes packed from the high bit. */
static double stored_number(const Layout *layout, const uint8_t *row, size_t index)
{
    const int bits = layout->bits;
    if (bits == 64)
        return ((const double *)row)[index];
    const uint32_t word = bits == 32   ? ((const uint32_t *)row)[index]
                          : bits == 16 ? ((const uint16_t *)row)[index]
                          : bits == 8  ? row[index]
                                       : packed_number(row, index, bits);
    if (layout->kind == SAMPLEFORMAT_IEEEFP)
        return bits == 16 ? half_to_float(word) : (FloatBits){.bits = word}.value;
    const uint32_t sign = (uint32_t)(layout->kind == SAMPLEFORMAT_INT) << (bits - 1);
    return (double)(word ^ sign) - sign;
}

/* Converts a stored row into `count` texels from (x, y) on. Sets only this plane's channels. */
static void row_convert(const Layout *layout, const uint8_t *row, int plane, int x, int y,
                        int count, Image *image)
{
    const int channels = image->channels, step = layout->interleaved;
    const double lowest = numbers_of(layout).low, unit = 1 / (numbers_of(layout).high - lowest);
    for (int done = 0; done < count; done += SPAN_TEXELS) {
        const int length = span_length(done, count);
        float texels[4 * SPAN_TEXELS] = {0};
        if (plane > 0)
            image_get_span(image, x + done, y, length, channels, texels);
        for (int c = 0; c < channels; c++) {
            const int sample = (c == 3 ? layout->colors : c % layout->colors) - plane;
            for (int i = 0; sample >= 0 && sample < step && i < length; i++) {
                const double number =
                    stored_number(layout, row, (size_t)(done + i) * (size_t)step + (size_t)sample);
                const float value =
                    (float)number == layout->no_data ? NAN : (float)((number - lowest) * unit);
                texels[i * channels + c] = layout->min_is_white && c < 3 ? 1 - value : value;
            }
        }
        image_put_span(image, x + done, y, length, texels);
    }
}

static bool rows_need_no_change(const Layout *layout, const Image *image)
{
    return layout->kind == (image->type == SAMPLE_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT) &&
           (size_t)layout->bits == 8 * sample_size(image->type) && isnan(layout->no_data) &&
           layout->interleaved == image->channels && !layout->min_is_white &&
           layout->colors + layout->alpha == image->channels;
}

static bool block_read(TIFF *tiff, const Layout *layout, int plane, int x, int y, uint8_t *block,
                       Image *image)
{
    const bool tiled = TIFFIsTiled(tiff);
    if ((tiled ? TIFFReadTile(tiff, block, (uint32_t)x, (uint32_t)y, 0, (uint16_t)plane)
               : TIFFReadScanline(tiff, block, (uint32_t)y, (uint16_t)plane)) < 0)
        return false;
    const int count = (int)fmin(layout->block_width, image->width - x);
    const int end = (int)fmin(y + (int)layout->block_height, image->height);
    for (; y < end; y++, block += tiled ? TIFFTileRowSize(tiff) : 0) {
        if (rows_need_no_change(layout, image))
            memcpy(image_texel(image, x, y), block, (size_t)count * image_texel_size(image));
        else
            row_convert(layout, block, plane, x, y, count, image);
    }
    return true;
}

static bool samples_read(Reader *reader, Layout *layout, Image *image, Range *numbers, Error *error)
{
    TIFF *tiff = reader->tiff;
    const bool floats = keeps_numbers(layout) || layout->bits > 16 || !isnan(layout->no_data);
    const Range stored = numbers_of(layout);
    *numbers = layout->min_is_white ? (Range){stored.high, stored.low} : stored;
    if (!image_alloc(image, (int)layout->width, (int)layout->height,
                     layout->alpha ? 4 : layout->colors,
                     floats             ? SAMPLE_F32
                     : layout->bits > 8 ? SAMPLE_U16
                                        : SAMPLE_U8,
                     error))
        return false;
    const tmsize_t size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFScanlineSize(tiff);
    uint8_t *block =
        reader_check(reader, size > 0, error) ? memory_alloc((size_t)size, 1, error) : NULL;
    const int planes = layout->interleaved == 1 ? layout->colors + layout->alpha : 1;
    bool ok = block != NULL;
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; y < image->height; y += (int)layout->block_height)
            for (int x = 0; ok && x < image->width; x += (int)layout->block_width)
                ok = reader_check(reader, block_read(tiff, layout, plane, x, y, block, image),
                                  error);
    free(block);
    return ok && (!layout->premultiplied || image_unpremultiply(image, error));
}

static bool picture_read(Reader *reader, Image *image, Range *numbers, Error *error)
{
    TIFF *tiff = reader->tiff;
    Layout layout = {.block_height = 1};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout.height);
    layout.block_width = layout.width;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout.block_width);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout.block_height);
    if (!size_check(reader, layout.width, layout.height, error) ||
        !size_check(reader, layout.block_width, layout.block_height, error))
        return false;

    /* Without the tag, black is zero, and three samples are RGB. */
    const int photometric = tag_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    const bool ok = photometric > PHOTOMETRIC_RGB
                        ? picture_render(reader, &layout, image, error)
                        : samples_describe(tiff, photometric, &layout, error) &&
                              samples_read(reader, &layout, image, numbers, error);
    const int orientation = tag_short(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    return ok && image_orient(image, orientation_of_tag((uint32_t)orientation), error);
}

bool tiff_read(Source *source, Image *image, Range *numbers, Error *error)
{
    Reader reader = {.source = source};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL(error, "out of memory");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &reader);
    /* libtiff insists on a function for writing, which it never calls in this mode. */
    reader.tiff = TIFFClientOpenExt("TIFF", "rm", &reader, on_read, on_read, on_seek, on_close,
                                    on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    reader.failed = reader.failed && !reader.tiff; /* a bad tag that libtiff can do without */
    const bool ok = reader_check(&reader, reader.tiff != NULL, error) &&
                    picture_read(&reader, image, numbers, error);
    if (reader.tiff)
        TIFFClose(reader.tiff);
    return ok;
}
