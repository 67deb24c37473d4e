/* Writes a texture as a DDS file. */
#include "files/image/dds.h"

#include <math.h>

#include "files/image/dds_header.h"
#include "files/image/rows.h"

const Choices dds_encodings = CHOICES(dds_formats);

/* Each stored channel is the image's times a scale, plus an offset. */
typedef struct {
    const DdsFormat *format;
    float scales[4], offsets[4];
    bool is_unchanged;
    const Image *image;
} Writer;

/* Whether every sample of an image of floats is a multiple of 1 / `steps`. */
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
    static const char *const for_grey[] = {
        [SAMPLE_U8] = "l8", [SAMPLE_U16] = "l16", [SAMPLE_F32] = "r32f"};
    static const char *const for_color[] = {
        [SAMPLE_U8] = "rgba8", [SAMPLE_U16] = "rgba16", [SAMPLE_F32] = "rgba32f"};
    const Image *image = &texture->images[0][0];
    if (!texture->is_signed)
        return image->channels == 1 ? for_grey[image->type] : for_color[image->type];
    if (texture->has_luminance)
        return "x8l8v8u8";
    if (image->channels > 2)
        return "q8w8v8u8";
    return samples_are_steps(image, 32767) && !samples_are_steps(image, 127) ? "v16u16" : "v8u8";
}

/* An unsigned sample stands for a signed value with its middle code as zero: 128 + 127 v in 8 bits,
 * and (v + 1) / 2 in a float. */
static Writer writer_make(const Texture *texture, const DdsFormat *format)
{
    static const float zeros[] = {
        [SAMPLE_U8] = 128 / 255.0f, [SAMPLE_U16] = 32768 / 65535.0f, [SAMPLE_F32] = 0.5f};
    const Image *image = &texture->images[0][0];
    const float stored_zero = zeros[dds_sample_type(format)], image_zero = zeros[image->type];
    Writer writer = {.format = format, .scales = {1, 1, 1, 1}, .is_unchanged = true};
    for (int c = 0; c < 3; c++) {
        const bool is_present = c < image->channels || image->channels == 1;
        const bool from_signed = texture->is_signed && !(c == 2 && texture->has_luminance);
        const bool to_signed = dds_channel_is_signed(format, c);
        if (c == 2 && format->pixels.kind == PIXELS_BUMP_LUMINANCE) {
            /* A map without a luminance gets a luminance of 1. */
            writer.offsets[c] = image->channels < 3 || from_signed ? 1.0f : 0.0f;
            writer.scales[c] = 1 - writer.offsets[c];
        } else if (from_signed && !to_signed && format->pixels.kind != PIXELS_FLOAT) {
            writer.offsets[c] = stored_zero;
            writer.scales[c] = 1 - stored_zero;
        } else if (to_signed && !from_signed && is_present) {
            writer.scales[c] = 1 / (1 - image_zero);
            writer.offsets[c] = -image_zero * writer.scales[c];
        }
        if (to_signed && format->codec) { /* the encoder takes bytes */
            writer.scales[c] *= 1 - zeros[SAMPLE_U8];
            writer.offsets[c] = writer.offsets[c] * (1 - zeros[SAMPLE_U8]) + zeros[SAMPLE_U8];
        }
        writer.is_unchanged &= writer.scales[c] == 1 && writer.offsets[c] == 0;
    }
    return writer;
}

static void span_read(const Writer *writer, int x, int y, int count, float *texels)
{
    const int channels = dds_channels(writer->format);
    image_get_span(writer->image, x, y, count, channels, texels);
    for (int c = 0; c < channels && !writer->is_unchanged; c++) {
        const float scale = writer->scales[c], offset = writer->offsets[c];
        for (int i = c; i < count * channels; i += channels)
            texels[i] = texels[i] * scale + offset;
    }
}

static size_t pixel_row_encode(const void *job, int row, uint8_t *bytes)
{
    const Writer *writer = job;
    for (int x = 0; x < writer->image->width; x += SPAN_TEXELS) {
        float texels[4 * SPAN_TEXELS];
        const int count = span_length(x, writer->image->width);
        span_read(writer, x, row, count, texels);
        pixels_pack(&writer->format->pixels, texels, count,
                    bytes + dds_row_size(writer->format, x));
    }
    return dds_row_size(writer->format, writer->image->width);
}

static size_t block_row_encode(const void *job, int row, uint8_t *bytes)
{
    const Writer *writer = job;
    const Image *image = writer->image;
    const BlockCodec *codec = writer->format->codec;
    if (image->type == SAMPLE_U8 &&
        (image->channels == codec->channels || (image->channels > 2 && codec->channels > 1))) {
        blocks_encode_row(codec, image, 4 * row, bytes);
        return dds_row_size(writer->format, image->width);
    }
    for (int x = 0; x < image->width; x += SPAN_TEXELS) {
        uint8_t samples[(4 * SPAN_TEXELS + 1) * 4];
        const int height = image->height - 4 * row < 4 ? image->height - 4 * row : 4;
        Image strip = {span_length(x, image->width), height, codec->channels, SAMPLE_U8, samples};
        for (int y = 0; y < height; y++) {
            float texels[4 * SPAN_TEXELS];
            span_read(writer, x, 4 * row + y, strip.width, texels);
            image_put_span(&strip, 0, y, strip.width, texels);
        }
        blocks_encode_row(codec, &strip, 0, bytes + dds_row_size(writer->format, x));
    }
    return dds_row_size(writer->format, writer->image->width);
}

static bool image_encode(FILE *stream, Writer writer, const Image *image, Error *error)
{
    const DdsFormat *format = writer.format;
    const RowLayout plain = {dds_channels(format), dds_sample_type(format),
                             .blue_first = format->pixels.shifts[0] > 0};
    if (writer.is_unchanged && format->pixels.size == row_layout_size(plain, 1))
        return rows_write(stream, image, plain, error);
    writer.image = image;
    const Rows rows = {dds_row_count(format, image->height), dds_row_size(format, image->width), 0};
    return rows_encode(stream, rows, format->codec ? block_row_encode : pixel_row_encode, &writer,
                       error);
}

bool dds_encode(FILE *stream, const Texture *texture, const char *encoding, Error *error)
{
    const char *name = encoding ? encoding : encoding_choose(texture);
    const int index = choices_find(dds_encodings, name);
    if (index < 0)
        return FAIL(error, "there is no DDS format \"%s\"", name);
    const DdsFormat *format = &dds_formats[index];
    dds_header_write(stream, format, texture);

    /* Compressing decoded blocks again would only lose quality. */
    if (texture->blocks && format->codec && format->codec->driver_format == texture->block_format) {
        const Image *top = &texture->images[0][0];
        fwrite(texture->blocks, dds_face_size(format, top->width, top->height, texture->levels),
               (size_t)texture->faces, stream);
        return true;
    }

    for (int face = 0; face < texture->faces; face++)
        for (int level = 0; level < texture->levels; level++)
            if (!image_encode(stream, writer_make(texture, format), &texture->images[face][level],
                              error))
                return false;
    return true;
}
