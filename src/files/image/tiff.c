/* Reading the first picture of a TIFF, with libtiff. A block is a strip or a tile. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tiffio.h>

#include "files/image/formats.h"
#include "files/image/rows.h"
#include "files/image/tiff_samples.h"
#include "files/image/unpack.h"

/* The most memory that a block takes beside the image, unless it must be decoded in one piece. */
enum { BLOCK_SIZE_LIMIT = 16 << 20 };

/* One thread's view of the file. */
typedef struct {
    TIFF *tiff;
    const Source *source;
    uint64_t position;
    bool cut_off, failed;
    Error error; /* libtiff's first complaint */
} Reader;

typedef struct {
    uint32_t width, height, block_width, block_height;
    int columns, rows, planes; /* of blocks */
    int channels;
    bool rendered; /* to 8-bit RGB, by libtiff: CMYK, YCbCr, Lab and the like */
    bool premultiplied;
    TiffSamples samples;
} Layout;

typedef struct {
    uint32_t index;
    int plane, x, y, width, height; /* the part that lies in the picture */
} Block;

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

/* Judges a call to libtiff. It goes on without a tag that is cut off, be it the palette. */
static bool reader_check(const Reader *reader, bool succeeded, Error *error)
{
    if (reader->cut_off)
        return FAIL(error, CUT_OFF);
    return (succeeded && !reader->failed) ||
           FAIL(error, "cannot be read as TIFF (%s)",
                reader->failed ? reader->error.message : "it is damaged");
}

static uint16_t tag_short(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool jpeg_gives_rgb(TIFF *tiff)
{
    return tag_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
           tag_short(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
           tag_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
}

/* Call reader_close() after a failure too. */
static bool reader_open(Reader *reader, const Source *source, Error *error)
{
    *reader = (Reader){.source = source};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL(error, "out of memory");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, reader);
    /* It insists on a function for writing, which it never calls in this mode. */
    reader->tiff = TIFFClientOpenExt("TIFF", "rm", reader, on_read, on_read, on_seek, on_close,
                                     on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (reader->tiff) {
        reader->failed = false; /* a bad tag that it can do without */
        if (jpeg_gives_rgb(reader->tiff))
            TIFFSetField(reader->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    return reader_check(reader, reader->tiff != NULL, error);
}

static void reader_close(Reader *reader)
{
    if (reader->tiff)
        TIFFClose(reader->tiff);
}

static bool layout_read_blocks(TIFF *tiff, Layout *layout, Error *error)
{
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout->height);
    if (!image_check_size(layout->width, layout->height, error))
        return false;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout->block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout->block_height);
    } else {
        layout->block_width = layout->width;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout->block_height);
        if (layout->block_height > layout->height)
            layout->block_height = layout->height;
    }
    if (!image_check_size(layout->block_width, layout->block_height, error))
        return FAIL_IN(error, "its tiles");
    layout->columns = (int)((layout->width - 1) / layout->block_width) + 1;
    layout->rows = (int)((layout->height - 1) / layout->block_height) + 1;
    return true;
}

static bool layout_read_samples(TIFF *tiff, Layout *layout, Error *error)
{
    const int meaning =
        jpeg_gives_rgb(tiff) ? PHOTOMETRIC_RGB : tag_short(tiff, TIFFTAG_PHOTOMETRIC);
    layout->planes = 1;
    if (meaning > PHOTOMETRIC_PALETTE) {
        char reason[1024];
        layout->rendered = true;
        layout->channels = 3;
        return TIFFRGBAImageOK(tiff, reason) ||
               FAIL(error, "is a rare kind of TIFF (%s); save it as grey or RGB", reason);
    }
    const int count = tag_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const int kind = tag_short(tiff, TIFFTAG_SAMPLEFORMAT);
    const bool planar = tag_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    TiffSamples *samples = &layout->samples;
    *samples = (TiffSamples){
        .kind = kind == SAMPLEFORMAT_VOID ? NUMBER_UNSIGNED : (NumberKind)kind,
        .bits = tag_short(tiff, TIFFTAG_BITSPERSAMPLE),
        .interleaved = planar ? 1 : count,
        .colors = meaning == PHOTOMETRIC_RGB && count >= 3 ? 3 : 1,
        .min_is_white = meaning == PHOTOMETRIC_MINISWHITE,
    };
    if (meaning == PHOTOMETRIC_PALETTE)
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &samples->palette[0], &samples->palette[1],
                     &samples->palette[2]);

    uint16_t extra_count = 0, *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const int extra = extra_count ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    const bool alpha =
        count > samples->colors && (extra != EXTRASAMPLE_UNSPECIFIED || samples->colors == 3);
    layout->premultiplied = alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    layout->channels = alpha ? 4 : samples->palette[0] ? 3 : samples->colors;
    layout->planes = planar ? samples->colors + alpha : 1;
    return tiff_samples_known(samples) ||
           FAIL(error, "has %d-bit samples of a rare kind; save it with 8, 16 or 32 bits",
                samples->bits);
}

static Block block_at(const Layout *layout, int index)
{
    Block block = {
        .index = (uint32_t)index,
        .plane = index / layout->columns / layout->rows,
        .x = index % layout->columns * (int)layout->block_width,
        .y = index / layout->columns % layout->rows * (int)layout->block_height,
    };
    block.width = (int)fmin(layout->block_width, layout->width - (uint32_t)block.x);
    block.height = (int)fmin(layout->block_height, layout->height - (uint32_t)block.y);
    return block;
}

/* The most bytes that one byte can decompress to. */
static double compression_best_ratio(int compression)
{
    static const struct {
        int compression, ratio;
    } bounds[] = {
        {COMPRESSION_NONE, 1},
        {COMPRESSION_PACKBITS, 128 / 2},
        {COMPRESSION_DEFLATE, DEFLATE_BEST_RATIO},
        {COMPRESSION_ADOBE_DEFLATE, DEFLATE_BEST_RATIO},
        {COMPRESSION_LZW, 4096},             /* no string is longer than the table */
        {COMPRESSION_LZMA, 8192},            /* 273 bytes take over a quarter of a bit */
        {COMPRESSION_ZSTD, (128 << 10) / 4}, /* a whole block of one byte */
    };
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (bounds[i].compression == compression)
            return bounds[i].ratio;
    return INFINITY;
}

/* Requires each block to lie in the file, and to be long enough for its texels. */
static bool blocks_check(const Reader *reader, const Layout *layout, Error *error)
{
    TIFF *tiff = reader->tiff;
    const int compression = tag_short(tiff, TIFFTAG_COMPRESSION);
    const double ratio = compression_best_ratio(compression);
    if (compression == COMPRESSION_JPEG &&
        !source_check_promise(reader->source, layout->width, layout->height, 1.0 / 64, error))
        return false;
    const uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t start = TIFFGetStrileOffset(tiff, i), size = TIFFGetStrileByteCount(tiff, i);
        const Block block = block_at(layout, (int)(i % (uint32_t)(layout->columns * layout->rows)));
        const uint64_t decoded = TIFFIsTiled(tiff) ? TIFFTileSize64(tiff)
                                                   : TIFFVStripSize64(tiff, (uint32_t)block.height);
        if (size == 0 || start > reader->source->size || size > reader->source->size - start ||
            (double)decoded > (double)size * ratio)
            return FAIL(error, CUT_OFF);
    }
    return true;
}

static bool block_render(TIFF *tiff, Block block, uint32_t *raster, Image *image)
{
    char reason[1024];
    TIFFRGBAImage renderer;
    if (!TIFFRGBAImageBegin(&renderer, tiff, true, reason)) {
        TIFFErrorExtR(tiff, NULL, "%s", reason);
        return false;
    }
    renderer.req_orientation = renderer.orientation; /* as stored */
    renderer.col_offset = block.x;
    renderer.row_offset = block.y;
    const bool ok =
        TIFFRGBAImageGet(&renderer, raster, (uint32_t)block.width, (uint32_t)block.height);
    TIFFRGBAImageEnd(&renderer);
    for (int y = block.y; ok && y < block.y + block.height; y++) {
        uint8_t *rgb = image_texel(image, block.x, y);
        for (int x = 0; x < block.width; x++, raster++) {
            *rgb++ = TIFFGetR(*raster);
            *rgb++ = TIFFGetG(*raster);
            *rgb++ = TIFFGetB(*raster);
        }
    }
    return ok;
}

static bool strips_go_in_place(TIFF *tiff, const Layout *layout, const Image *image)
{
    return !TIFFIsTiled(tiff) && tiff_samples_match(&layout->samples, image);
}

static bool strips_go_by_row(TIFF *tiff)
{
    return !TIFFIsTiled(tiff) && TIFFStripSize(tiff) > BLOCK_SIZE_LIMIT;
}

static bool block_read(TIFF *tiff, const Layout *layout, Block block, void *buffer, Image *image)
{
    if (layout->rendered)
        return block_render(tiff, block, buffer, image);
    const bool tiled = TIFFIsTiled(tiff), by_row = strips_go_by_row(tiff);
    const tmsize_t row_size = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    const tmsize_t size = row_size * (tiled ? (int)layout->block_height : block.height);
    if (strips_go_in_place(tiff, layout, image))
        return TIFFReadEncodedStrip(tiff, block.index, image_row(image, block.y), size) == size;
    if (!by_row && (tiled ? TIFFReadEncodedTile(tiff, block.index, buffer, size)
                          : TIFFReadEncodedStrip(tiff, block.index, buffer, size)) != size)
        return false;
    for (int i = 0; i < block.height; i++) {
        uint8_t *row = (uint8_t *)buffer + (by_row ? 0 : i * row_size);
        if (by_row && TIFFReadScanline(tiff, row, (uint32_t)(block.y + i), block.plane) < 0)
            return false;
        tiff_samples_store(&layout->samples, row, block.plane, block.x, block.y + i, block.width,
                           image);
    }
    return true;
}

static void *block_buffer_alloc(TIFF *tiff, const Layout *layout, Error *error)
{
    if (layout->rendered)
        return memory_alloc(layout->block_height, layout->block_width * sizeof(uint32_t), error);
    const tmsize_t strip = strips_go_by_row(tiff) ? TIFFScanlineSize(tiff) : TIFFStripSize(tiff);
    return memory_alloc((size_t)(TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : strip), 1, error);
}

/* Fills the blocks that OpenMP gives to this thread. */
static bool blocks_read(const Source *source, const Layout *layout, Image *image, Error *error)
{
    Reader reader;
    void *buffer =
        reader_open(&reader, source, error) ? block_buffer_alloc(reader.tiff, layout, error) : NULL;
    bool ok = buffer != NULL;
    for (int plane = 0; plane < layout->planes; plane++) {
        const int count = layout->columns * layout->rows;
#pragma omp for schedule(static)
        for (int i = plane * count; i < (plane + 1) * count; i++)
            ok = ok &&
                 reader_check(&reader,
                              block_read(reader.tiff, layout, block_at(layout, i), buffer, image),
                              error);
    }
    free(buffer);
    reader_close(&reader);
    return ok;
}

/* Associated alpha is multiplied into the colours (TIFF 6.0, section 18). */
static void image_unmultiply(Image *image)
{
#pragma omp parallel for if (worth_threads(image->width, image->height))
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x += SPAN_TEXELS) {
            float texels[SPAN_TEXELS][4];
            const int count = span_length(x, image->width);
            image_get_span(image, x, y, count, 4, texels[0]);
            for (int i = 0; i < count; i++)
                for (int c = 0; c < 3 && texels[i][3] > 0; c++)
                    texels[i][c] /= texels[i][3];
            image_put_span(image, x, y, count, texels[0]);
        }
}

static bool picture_read(const Reader *reader, Image *image, Error *error)
{
    Layout layout = {0};
    if (!layout_read_blocks(reader->tiff, &layout, error) ||
        !layout_read_samples(reader->tiff, &layout, error) ||
        !blocks_check(reader, &layout, error) ||
        !image_alloc(image, (int)layout.width, (int)layout.height, layout.channels,
                     layout.rendered ? SAMPLE_U8 : tiff_samples_type(&layout.samples), error))
        return false;
    bool ok = true;
#pragma omp parallel if (worth_threads(image->width, image->height))
    {
        Error own;
        if (!blocks_read(reader->source, &layout, image, &own))
            thread_fail(&own, &ok, error);
    }
    if (ok && layout.premultiplied)
        image_unmultiply(image);
    const uint32_t orientation = tag_short(reader->tiff, TIFFTAG_ORIENTATION);
    return ok && image_orient(image, orientation_of_tag(orientation), error);
}

bool tiff_read(Source *source, Image *image, Error *error)
{
    Reader reader = {0};
    const bool ok = reader_open(&reader, source, error) && picture_read(&reader, image, error);
    reader_close(&reader);
    return ok;
}
