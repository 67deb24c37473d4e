#include "files/image/dds_channels.h"

#include "base/vectorize.h"

/* The unsigned sample that stands for a signed zero. From there to 1 is a signed 1. */
static const float zero_samples[] = {
    [SAMPLE_U8] = 128 / 255.0f, [SAMPLE_U16] = 32768 / 65535.0f, [SAMPLE_F32] = 0.5f};

static int channel_source(const Texture *texture, int channel, bool is_luminance)
{
    const int channels = texture->images[0][0].channels;
    if (is_luminance && (channels < 3 || (texture->is_signed && !texture->has_luminance)))
        return CHANNEL_NONE;
    if (channels == 1 && channel < 3)
        return 0;
    return channel < channels ? channel : CHANNEL_NONE;
}

ChannelMap channel_map_make(const Texture *texture, const DdsFormat *format)
{
    const Image *image = &texture->images[0][0];
    const BlockCodec *codec = format->codec;
    const SampleType stored_type = codec ? codec->type : pixels_sample_type(&format->pixels);
    const bool stores_floats = format->pixels.kind == PIXELS_FLOAT;
    ChannelMap map = {.count = codec ? codec->channels : pixels_channels(&format->pixels)};

    for (int c = 0; c < map.count; c++) {
        const bool is_luminance = c == 2 && format->pixels.kind == PIXELS_BUMP_LUMINANCE;
        const bool from_signed =
            texture->is_signed && c < (texture->has_luminance ? 2 : 3) && !is_luminance;
        const bool to_signed = dds_channel_is_signed(format, c);
        const int source = channel_source(texture, c, is_luminance);
        float scale = 1, offset = 0;
        if (source == CHANNEL_NONE && (c == 3 || is_luminance)) {
            offset = 1;
        } else if (from_signed && !to_signed && !stores_floats) {
            offset = zero_samples[stored_type];
            scale = 1 - offset;
        } else if (to_signed && !from_signed && source != CHANNEL_NONE) {
            scale = 1 / (1 - zero_samples[image->type]);
            offset = -zero_samples[image->type] * scale;
        }
        map.channels[c].source = source;
        map.channels[c].scale = scale;
        map.channels[c].offset = offset;
    }
    return map;
}

/* Goes downwards, because the first channel may be the source of the others. */
static void batch_map(const ChannelMap *map, Batch *batch)
{
    for (int c = map->count - 1; c >= 0; c--) {
        const int source = map->channels[c].source;
        const float scale = map->channels[c].scale, offset = map->channels[c].offset;
        if (source == CHANNEL_NONE) {
#pragma omp simd
            for (int i = 0; i < BATCH_TEXELS; i++)
                batch->channels[c][i] = offset;
        } else if (source != c || scale != 1) {
#pragma omp simd
            for (int i = 0; i < BATCH_TEXELS; i++)
                batch->channels[c][i] = batch->channels[source][i] * scale + offset;
        }
    }
}

void channel_map_read(const ChannelMap *map, const Image *image, int x, int y, Batch *batch)
{
    const PixelLayout layout = pixels_of_image(image);
    const int row = y < image->height ? y : image->height - 1;
    const int count = batch_length(x, image->width);
    const int channels = map->count == 1 ? 1 : image->channels;
    if (channels == 1)
        image_get_span(image, x, row, count, 1, batch->channels[0]);
    else
        pixels_unpack(&layout, (uint8_t *)image_row(image, row) + (size_t)x * layout.size, count,
                      batch);

    for (int c = 0; c < channels; c++)
        for (int i = count; i < BATCH_TEXELS; i++)
            batch->channels[c][i] = batch->channels[c][count - 1];
    batch_map(map, batch);
}
