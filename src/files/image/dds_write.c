/* Writes a texture as a DDS file, a band of rows at a time. */
#include "files/image/dds.h"

#include <math.h>
#include <stdlib.h>

#include "base/progress.h"
#include "files/image/dds_channels.h"
#include "files/image/dds_header.h"

enum { BAND_SIZE = 4 << 20 }; /* eight of the longest rows */

typedef struct {
    const char *name;
    const char *format; /* in the table of formats */
} Encoding;

static const Encoding encodings[] = {
    {"rgba8", "A8R8G8B8"},
    {"bc1", "DXT1"},
    {"bc3", "DXT5"},
    {"bc4", "ATI1"},
    {"bc5", "ATI2"},
    {"l8", "L8"},
    {"l16", "L16"},
    {"rgba16", "A16B16G16R16"},
    {"rgba16f", "A16B16G16R16F"},
    {"r32f", "R32F"},
    {"rgba32f", "A32B32G32R32F"},
    {"v8u8", "V8U8"},
    {"v16u16", "V16U16"},
    {"l6v5u5", "L6V5U5"},
    {"x8l8v8u8", "X8L8V8U8"},
    {"q8w8v8u8", "Q8W8V8U8"},
    {"bc5s", "BC5S"},
    {NULL, NULL},
};

const Choices dds_encodings = CHOICES(encodings);

typedef struct {
    FILE *stream;
    const DdsFormat *format;
    ChannelMap map;
    uint8_t *band;
    Progress progress;
} Writer;

/* Whether every sample of an image of floats is a whole number of steps, `steps` of which are 1. */
static bool samples_are_steps(const Image *image, float steps)
{
    const float *samples = image->data;
    const size_t count = (size_t)image->width * image->height * image->channels;
    for (size_t i = 0; i < count; i++)
        if (rintf(samples[i] * steps) / steps != samples[i])
            return false;
    return true;
}

/* A du/dv map gets 8 bits, as old games expect, unless it holds the values of a 16-bit one. */
static const char *encoding_choose(const Texture *texture)
{
    static const char *const for_grey[] = {"l8", "l16", "r32f"};
    static const char *const for_color[] = {"rgba8", "rgba16", "rgba32f"};
    const Image *image = &texture->images[0][0];
    if (!texture->is_signed)
        return image->channels == 1 ? for_grey[image->type] : for_color[image->type];
    if (texture->has_luminance)
        return "x8l8v8u8";
    if (image->channels > 2)
        return "q8w8v8u8";
    return samples_are_steps(image, 32767) && !samples_are_steps(image, 127) ? "v16u16" : "v8u8";
}

static void row_encode(const Writer *writer, const Image *image, int row, uint8_t *output)
{
    const DdsFormat *format = writer->format;
    for (int x = 0; x < image->width; x += BATCH_TEXELS) {
        const int count = batch_length(x, image->width);
        Batch batches[4];
        if (format->codec) {
            for (int y = 0; y < 4; y++)
                channel_map_read(&writer->map, image, x, 4 * row + y, &batches[y]);
            format->codec->encode(batches, (count + 3) / 4, output + dds_row_size(format, x));
        } else {
            channel_map_read(&writer->map, image, x, row, &batches[0]);
            pixels_pack(&format->pixels, &batches[0], count, output + dds_row_size(format, x));
        }
    }
}

static void image_encode(Writer *writer, const Image *image)
{
    const size_t row_size = dds_row_size(writer->format, image->width);
    const int rows = dds_row_count(writer->format, image->height);
    const int band_rows = (int)(BAND_SIZE / row_size);
    for (int first = 0; first < rows && !ferror(writer->stream); first += band_rows) {
        const int count = rows - first < band_rows ? rows - first : band_rows;
#pragma omp parallel for schedule(dynamic, 4) if (worth_threads(image->width, image->height))
        for (int row = 0; row < count; row++)
            row_encode(writer, image, first + row, writer->band + row * row_size);
        fwrite(writer->band, row_size, count, writer->stream);
        progress_add(&writer->progress, row_size * count);
    }
}

static size_t texture_stored_size(const Texture *texture, const DdsFormat *format)
{
    size_t size = 0;
    for (int level = 0; level < texture->levels; level++) {
        const Image *image = &texture->images[0][level];
        size += dds_row_size(format, image->width) * dds_row_count(format, image->height);
    }
    return size * texture->faces;
}

bool dds_encode(FILE *stream, const Texture *texture, const char *encoding, Error *error)
{
    const char *name = encoding ? encoding : encoding_choose(texture);
    const int index = choices_find(dds_encodings, name);
    if (index < 0)
        return FAIL(error, "there is no DDS format \"%s\"", name);
    const DdsFormat *format = dds_format_of_name(encodings[index].format);
    const size_t size = texture_stored_size(texture, format);
    dds_header_write(stream, format, texture);

    /* Compressing the same blocks again could only lose. */
    if (texture->blocks && format->codec && format->codec->driver_format == texture->block_format) {
        fwrite(texture->blocks, 1, size, stream);
        return true;
    }

    Writer writer = {.stream = stream, .format = format, .map = channel_map_make(texture, format)};
    writer.band = memory_alloc(size < BAND_SIZE ? size : BAND_SIZE, 1, error);
    if (!writer.band)
        return false;
    writer.progress = progress_begin("writing DDS", size);
    for (int face = 0; face < texture->faces; face++)
        for (int level = 0; level < texture->levels; level++)
            image_encode(&writer, &texture->images[face][level]);
    progress_end(&writer.progress);
    free(writer.band);
    return true;
}
