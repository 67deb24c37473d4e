/* Reading EXR, with OpenEXR's Core library. The picture is the data window of the first part, at
 * its largest level. A chunk is a tile or a few rows. */
#include <stdlib.h>
#include <string.h>

#include <ImfCRgbaFile.h>
#include <openexr.h>

#include "base/text.h"
#include "base/threads.h"
#include "files/image/formats.h"
#include "files/image/unpack.h"
#include "texture/blocks/bits.h"

/* OpenEXR 3.4's own EXR_DECODE_PIPELINE_INITIALIZER would raise this warning. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define EXR_DAMAGED "is cut off or damaged (%s)"

enum { PART = 0, NO_CHANNEL = -1, LONGEST_NAME = 255 };

/* A chunk's entry in the table of offsets, its row number and its size. */
enum { CHUNK_OVERHEAD = 8 + 4 + 4 };

typedef struct {
    const Source *source;
    exr_context_t context;
    exr_compression_t compression;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *stored;

    bool tiled;
    int width, height, chunk_width, chunk_height, columns, rows;
    int channels, picks[4]; /* the stored channel for each of the image's */
} Reader;

static int64_t on_read(exr_const_context_t context, void *handle, void *bytes, uint64_t size,
                       uint64_t position, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    return (int64_t)source_read_at(((const Reader *)handle)->source, position, bytes, size);
}

static int64_t on_size(exr_const_context_t context, void *handle)
{
    (void)context;
    return (int64_t)((const Reader *)handle)->source->size;
}

/* Keeps OpenEXR from printing. Its functions return their error codes too. */
static void on_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static bool result_check(exr_result_t result, Error *error)
{
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return FAIL(error, "out of memory");
    return result == EXR_ERR_SUCCESS ||
           FAIL(error, EXR_DAMAGED, exr_get_default_error_message(result));
}

static bool header_read(Reader *reader, Error *error)
{
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = on_error;
    settings.user_data = reader;
    settings.read_fn = on_read;
    settings.size_fn = on_size;
    settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    exr_storage_t storage;
    if (!result_check(exr_start_read(&reader->context, "EXR", &settings), error) ||
        !result_check(exr_get_storage(reader->context, PART, &storage), error) ||
        !result_check(exr_get_compression(reader->context, PART, &reader->compression), error) ||
        !result_check(exr_get_data_window(reader->context, PART, &reader->window), error) ||
        !result_check(exr_get_channels(reader->context, PART, &reader->stored), error))
        return false;
    reader->tiled = storage == EXR_STORAGE_TILED;
    return reader->tiled || storage == EXR_STORAGE_SCANLINE ||
           FAIL(error, "is a deep EXR, with many samples a texel; flatten it first");
}

static bool grid_read(Reader *reader, Error *error)
{
    const int64_t width = (int64_t)reader->window.max.x - reader->window.min.x + 1;
    const int64_t height = (int64_t)reader->window.max.y - reader->window.min.y + 1;
    if (!image_check_size(width, height, error))
        return false;
    reader->width = reader->chunk_width = (int)width;
    reader->height = (int)height;
    const exr_result_t result =
        reader->tiled ? exr_get_tile_sizes(reader->context, PART, 0, 0, &reader->chunk_width,
                                           &reader->chunk_height)
                      : exr_get_scanlines_per_chunk(reader->context, PART, &reader->chunk_height);
    if (!result_check(result, error) ||
        !image_check_size(reader->chunk_width, reader->chunk_height, error))
        return false;
    reader->columns = (reader->width - 1) / reader->chunk_width + 1;
    reader->rows = (reader->height - 1) / reader->chunk_height + 1;
    return true;
}

/* The channel `letter` in the layer of `sibling`: "diffuse.R" and 'G' find "diffuse.G". */
static int channel_find(const exr_attr_chlist_t *stored, const char *sibling, char letter)
{
    const char *dot = strrchr(sibling, '.');
    char name[LONGEST_NAME + 2];
    snprintf(name, sizeof name, "%.*s%c", dot ? (int)(dot + 1 - sibling) : 0, sibling, letter);
    for (int i = 0; i < stored->num_channels; i++)
        if (text_same(stored->entries[i].name.str, name))
            return i;
    return NO_CHANNEL;
}

/* Picks a channel for each letter, and alpha if the layer has it. */
static bool layer_pick(Reader *reader, const char *sibling, const char *letters)
{
    int *picks = reader->picks;
    reader->channels = (int)strlen(letters);
    for (int c = 0; c < reader->channels; c++) {
        picks[c] = channel_find(reader->stored, sibling, letters[c]);
        if (picks[c] == NO_CHANNEL)
            return false;
    }
    picks[3] = channel_find(reader->stored, sibling, 'A');
    if (picks[3] != NO_CHANNEL && reader->channels != 2) {
        if (reader->channels == 1)
            picks[1] = picks[2] = picks[0];
        reader->channels = 4;
    }
    return true;
}

/* Takes the unnamed layer, else Blender's finished picture, else the first layer with colour, else
 * one channel as grey. */
static void channels_pick(Reader *reader)
{
    static const char *const sets[] = {"RGB", "XYZ", "RG", "Y"};
    const exr_attr_chlist_entry_t *entries = reader->stored->entries;
    const int count = reader->stored->num_channels;
    for (size_t set = 0; set < COUNT_OF(sets); set++)
        if (layer_pick(reader, "", sets[set]))
            return;
    for (int i = 0; i < count; i++)
        if (strstr(entries[i].name.str, "Combined.") &&
            layer_pick(reader, entries[i].name.str, "RGB"))
            return;
    for (size_t set = 0; set < COUNT_OF(sets); set++)
        for (int i = 0; i < count; i++)
            if (layer_pick(reader, entries[i].name.str, sets[set]))
                return;
    reader->channels = 1;
    reader->picks[0] = count > 1 && channel_find(reader->stored, "", 'A') == 0;
}

static exr_result_t chunk_find(const Reader *reader, int index, exr_chunk_info_t *chunk)
{
    if (reader->tiled)
        return exr_read_tile_chunk_info(reader->context, PART, index % reader->columns,
                                        index / reader->columns, 0, 0, chunk);
    return exr_read_scanline_chunk_info(reader->context, PART,
                                        reader->window.min.y + index * reader->chunk_height, chunk);
}

/* Requires each chunk to lie in the file, and to be long enough for its texels. */
static bool chunks_check(const Reader *reader, Error *error)
{
    /* The most bytes that one byte can decompress to. Newer methods (HTJ2K) have no bound. */
    static const int best_ratios[EXR_COMPRESSION_LAST_TYPE] = {
        [EXR_COMPRESSION_NONE] = 1,
        [EXR_COMPRESSION_RLE] = 128 / 2,
        [EXR_COMPRESSION_ZIPS] = DEFLATE_BEST_RATIO,
        [EXR_COMPRESSION_ZIP] = DEFLATE_BEST_RATIO,
        [EXR_COMPRESSION_PIZ] = 512, /* 255 halves take over a byte */
        [EXR_COMPRESSION_PXR24] = DEFLATE_BEST_RATIO * 4 / 3,
        [EXR_COMPRESSION_B44] = 3,                            /* 16 halves take 14 bytes */
        [EXR_COMPRESSION_B44A] = 11,                          /* or 3 */
        [EXR_COMPRESSION_DWAA] = DEFLATE_BEST_RATIO * 64 * 2, /* a half for 64 floats */
        [EXR_COMPRESSION_DWAB] = DEFLATE_BEST_RATIO * 64 * 2,
    };
    const uint64_t size = reader->source->size;
    int32_t count;
    if (!result_check(exr_get_chunk_count(reader->context, PART, &count), error))
        return false;
    if ((uint64_t)count * CHUNK_OVERHEAD > size)
        return FAIL(error, CUT_OFF);
    for (int i = reader->columns * reader->rows - 1; i >= 0; i--) {
        exr_chunk_info_t chunk;
        if (chunk_find(reader, i, &chunk) != EXR_ERR_SUCCESS)
            return FAIL(error, EXR_DAMAGED, "a part of its picture is missing");
        const uint64_t ratio = (uint64_t)best_ratios[reader->compression];
        if (chunk.data_offset + chunk.packed_size > size ||
            (ratio && chunk.unpacked_size > chunk.packed_size * ratio))
            return FAIL(error, CUT_OFF);
    }
    return true;
}

/* A stored row holds all the samples of one channel, then all those of the next. */
static void chunk_store(const Reader *reader, const exr_decode_pipeline_t *decoder, int left,
                        int top, Image *image)
{
    const uint8_t *samples = decoder->unpacked_buffer;
    const size_t width = (size_t)decoder->chunk.width;
    for (int i = 0; i < decoder->chunk.height * decoder->channel_count; i++) {
        const int channel = i % decoder->channel_count, type = decoder->channels[channel].data_type;
        float *texels = image_texel(image, left, top + i / decoder->channel_count);
        for (int c = 0; c < image->channels; c++)
            for (size_t x = 0; reader->picks[c] == channel && x < width; x++)
                texels[x * image->channels + c] =
                    type == EXR_PIXEL_HALF ? half_to_float(little_endian_16(samples + 2 * x))
                    : type == EXR_PIXEL_UINT
                        ? (float)little_endian_32(samples + 4 * x)
                        : (FloatBits){.bits = little_endian_32(samples + 4 * x)}.value;
        samples += width * decoder->channels[channel].bytes_per_element;
    }
}

static exr_result_t chunk_decompress(const Reader *reader, int index,
                                     exr_decode_pipeline_t *decoder)
{
    exr_const_context_t context = reader->context;
    exr_chunk_info_t chunk;
    exr_result_t result = chunk_find(reader, index, &chunk);
    if (!result)
        result = decoder->channels ? exr_decoding_update(context, PART, &chunk, decoder)
                                   : exr_decoding_initialize(context, PART, &chunk, decoder);
    if (!result)
        result = exr_decoding_choose_default_routines(context, PART, decoder);
    if (result)
        return result;
    decoder->unpack_and_convert_fn = NULL;
    /* A chunk that would not shrink is stored as it is, which version 3.1 overlooks for B44. */
    if (chunk.packed_size == chunk.unpacked_size)
        decoder->decompress_fn = NULL;
    return exr_decoding_run(context, PART, decoder);
}

typedef struct {
    const Reader *reader;
    Image *image;
    _Atomic(exr_result_t) result;
} Decoding;

static void chunks_decode(void *job, int first, int end)
{
    Decoding *decoding = job;
    const Reader *reader = decoding->reader;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    for (int i = first; i < end && !decoding->result; i++) {
        const exr_result_t result = chunk_decompress(reader, i, &decoder);
        if (result)
            decoding->result = result;
        else
            chunk_store(reader, &decoder, i % reader->columns * reader->chunk_width,
                        i / reader->columns * reader->chunk_height, decoding->image);
    }
    exr_decoding_destroy(reader->context, &decoder);
}

static bool chunks_read(const Reader *reader, Image *image, Error *error)
{
    Decoding decoding = {reader, image, EXR_ERR_SUCCESS};
    parallel_ranges(reader->columns * reader->rows,
                    rows_worth_a_thread(reader->chunk_width) / reader->chunk_height + 1,
                    chunks_decode, &decoding);
    return result_check(decoding.result, error);
}

/* The Core library of version 3.1 reads neither DWA nor subsampled chroma. The older RGBA interface
 * gives only halves, but that is all that those two hold. */
static bool needs_rgba_interface(const Reader *reader)
{
    bool needed =
        reader->compression == EXR_COMPRESSION_DWAA || reader->compression == EXR_COMPRESSION_DWAB;
    for (int i = 0; i < reader->stored->num_channels; i++)
        needed |= reader->stored->entries[i].x_sampling != 1 ||
                  reader->stored->entries[i].y_sampling != 1;
    return needed;
}

static bool rgba_check(Reader *reader, Error *error)
{
    const char *first = reader->stored->entries[reader->picks[0]].name.str;
    if (!reader->source->path || (strcmp(first, "R") != 0 && strcmp(first, "Y") != 0))
        return FAIL(error, "DWA and subsampled EXR are read only from a file of their own, with "
                           "channels named R, G, B or Y; save it with ZIP compression");
    for (int i = 0; i < reader->stored->num_channels; i++)
        if (reader->channels == 1 && strcmp(reader->stored->entries[i].name.str, "RY") == 0)
            reader->channels = 3;
    return true;
}

static bool rgba_read(const Reader *reader, Image *image, Error *error)
{
    const exr_attr_v2i_t corner = reader->window.min;
    ImfRgba *row = memory_alloc((size_t)image->width, sizeof *row, error);
    if (!row)
        return false;
    /* The library adds each texel's x to this address, which may lie outside the row. */
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    ImfRgba *origin = (ImfRgba *)((uintptr_t)row - (uintptr_t)corner.x * sizeof *row);
    ImfInputFile *file = ImfOpenInputFile(reader->source->path);
    int box[4] = {0}; /* the file may have been replaced since its header was checked */
    if (file)
        ImfHeaderDataWindow(ImfInputHeader(file), &box[0], &box[1], &box[2], &box[3]);
    bool ok = file && box[0] == corner.x && box[2] == reader->window.max.x &&
              ImfInputSetFrameBuffer(file, origin, 1, 0);
    for (int y = 0; ok && y < image->height; y++) {
        ok = ImfInputReadPixels(file, corner.y + y, corner.y + y);
        float *texel = image_row(image, y);
        for (int x = 0; ok && x < image->width; x++)
            for (int c = 0; c < image->channels; c++)
                *texel++ = half_to_float((ImfHalf[]){row[x].r, row[x].g, row[x].b, row[x].a}[c]);
    }
    if (file)
        ImfCloseInputFile(file);
    free(row);
    return ok || FAIL(error, EXR_DAMAGED, "its picture does not decompress");
}

/* OpenEXR's cube is a vertical strip too, but in a right-handed space (ImfEnvmap.h): its first two
 * faces have changed places, and its top and bottom are turned by 180 degrees. */
static bool cube_rearrange(const Reader *reader, Image *image, Error *error)
{
    const int side = image->width;
    exr_envmap_t kind;
    if (exr_attr_get_envmap(reader->context, PART, "envmap", &kind) != EXR_ERR_SUCCESS ||
        kind != EXR_ENVMAP_CUBE || image->height != CUBE_FACES * side)
        return true;
    Image strip;
    if (!image_alloc(&strip, side, image->height, image->channels, image->type, error))
        return false;
    for (int face = 0; face < CUBE_FACES; face++) {
        const Orientation turned = {.from_right = face / 2 == 1, .from_bottom = face / 2 == 1};
        patch_copy((Patch){image, 0, (face < 2 ? 1 - face : face) * side, side, side, turned},
                   (Patch){&strip, 0, face * side, side, side, {0}});
    }
    image_free(image);
    *image = strip;
    return true;
}

/* EXR's colours are multiplied by alpha. */
static bool picture_read(Reader *reader, Image *image, Error *error)
{
    channels_pick(reader);
    const bool rgba = needs_rgba_interface(reader);
    return (!rgba || rgba_check(reader, error)) &&
           image_alloc(image, reader->width, reader->height, reader->channels, SAMPLE_F32, error) &&
           (rgba ? rgba_read : chunks_read)(reader, image, error) &&
           image_unpremultiply(image, error) && cube_rearrange(reader, image, error);
}

bool exr_read(Source *source, Image *image, Error *error)
{
    Reader reader = {.source = source};
    const bool ok = header_read(&reader, error) && grid_read(&reader, error) &&
                    chunks_check(&reader, error) && picture_read(&reader, image, error);
    exr_finish(&reader.context);
    return ok;
}
