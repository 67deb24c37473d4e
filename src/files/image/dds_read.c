/* Turns the texels of a DDS file into images. */
#include "files/image/dds.h"

#include <string.h>

#include "base/progress.h"
#include "files/image/dds_header.h"
#include "files/image/rows.h"

static void palette_row_decode(const uint8_t *palette, const uint8_t *row, const Image *image,
                               int y)
{
    uint8_t *texel = image_row(image, y);
    for (int x = 0; x < image->width; x++)
        for (int c = 0; c < image->channels; c++)
            *texel++ = palette[4 * row[x] + c];
}

static void pixel_row_decode(const DdsFormat *format, const uint8_t *row, const Image *image, int y)
{
    const PixelLayout *from = &format->pixels, to = pixels_of_image(image);
    uint8_t *texels = image_row(image, y);
    const bool alike =
        from->kind == to.kind && from->size == to.size && !memcmp(from->bits, to.bits, 4);
    const bool blue_first =
        alike && image->type == SAMPLE_U8 && image->channels >= 3 &&
        !memcmp(from->shifts, (uint8_t[]){16, 8, 0, 24}, (size_t)image->channels);
    if (blue_first || (alike && !memcmp(from->shifts, to.shifts, 4))) {
        const RowLayout layout = {image->channels, image->type, .blue_first = blue_first};
        texels_reorder(row, image->width, layout, texels);
        return;
    }

    Batch batch = {0};
    for (int x = 0; x < image->width; x += BATCH_TEXELS) {
        const int count = batch_length(x, image->width);
        pixels_unpack(from, row + (size_t)x * from->size, count, &batch);
        for (int c = 1; format->is_grey && image->channels > 1 && c < 3; c++)
            memcpy(batch.channels[c], batch.channels[0], sizeof batch.channels[0]);
        pixels_pack(&to, &batch, count, texels + (size_t)x * to.size);
    }
}

/* An Image's colours are never multiplied by its alpha. Where that is 0 they are left as stored. */
static void row_unpremultiply(Image *image, int y)
{
    for (int x = 0; x < image->width; x += SPAN_TEXELS) {
        float texels[SPAN_TEXELS][4];
        const int count = span_length(x, image->width);
        image_get_span(image, x, y, count, 4, (float *)texels);
        for (int i = 0; i < count; i++) {
            const float gain = texels[i][3] > 0 ? 1 / texels[i][3] : 1;
            for (int c = 0; c < 3; c++)
                texels[i][c] *= gain;
        }
        image_put_span(image, x, y, count, (const float *)texels);
    }
}

typedef struct {
    const DdsContents *contents;
    const Image *image;
    size_t pitch;
    Progress *progress;
} Level;

static void row_decode(const void *job, int row, const uint8_t *bytes)
{
    const Level *level = job;
    const DdsContents *contents = level->contents;
    if (contents->format.codec)
        blocks_decode_row(contents->format.codec, bytes, level->image, 4 * row);
    else if (contents->palette)
        palette_row_decode(contents->palette, bytes, level->image, row);
    else
        pixel_row_decode(&contents->format, bytes, level->image, row);
    progress_add(level->progress, level->pitch);
}

/* Moves `position` past the image's bytes. */
static bool image_decode(const Source *source, const DdsContents *contents, uint64_t *position,
                         Image *image, Progress *progress, Error *error)
{
    const DdsFormat *format = &contents->format;
    const size_t size = dds_row_size(format, image->width), pitch = size + contents->row_padding;
    const StoredRows rows = {*position, size, pitch, dds_row_count(format, image->height)};
    *position += rows.count * pitch;
    if (!rows_visit(source, rows, row_decode, &(Level){contents, image, pitch, progress}, error))
        return false;

    if (format->is_premultiplied && image->channels == 4) {
#pragma omp parallel for if (worth_threads(image->width, image->height))
        for (int y = 0; y < image->height; y++)
            row_unpremultiply(image, y);
    }
    return true;
}

static bool images_alloc(const DdsContents *contents, Texture *texture, Error *error)
{
    const BlockCodec *codec = contents->format.codec;
    const int channels = codec ? codec->channels : pixels_channels(&contents->format.pixels);
    const SampleType type = codec ? codec->type : pixels_sample_type(&contents->format.pixels);
    for (int face = 0; face < contents->faces; face++)
        for (int level = 0; level < contents->levels; level++)
            if (!image_alloc(&texture->images[face][level], dds_level_side(contents->width, level),
                             dds_level_side(contents->height, level), channels, type, error))
                return false;
    return true;
}

/* Copies the blocks, if a driver would decode them to these images. */
static bool blocks_keep(const Source *source, const DdsContents *contents, Texture *texture,
                        Error *error)
{
    const BlockCodec *codec = contents->format.codec;
    if (!codec || codec->driver_format == BLOCKS_NONE || contents->format.is_premultiplied)
        return true;
    size_t size = 0;
    for (int level = 0; level < texture->levels; level++)
        size += texture_blocks_size(codec->driver_format, &texture->images[0][level]);
    texture->blocks = memory_alloc(texture->faces, size, error);
    if (!texture->blocks)
        return false;
    texture->block_format = codec->driver_format;
    for (int face = 0; face < texture->faces; face++)
        if (source_read_at(source, contents->start + face * contents->face_size,
                           texture->blocks + face * size, size) != size)
            return FAIL(error, CUT_OFF);
    return true;
}

bool dds_read(const Source *source, const ReadParams *params, Texture *texture, Error *error)
{
    uint8_t head[DDS_HEAD_SIZE] = {0};
    source_read_at(source, 0, head, sizeof head);
    DdsContents contents;
    DdsFormat *format = &contents.format;
    *texture = (Texture){0};
    if (!dds_header_read(head, source->size, &contents, error))
        return false;
    if (params->dxt5nm && (format->codec == &codec_bc3 || format->codec == &codec_rxgb))
        format->codec = &codec_dxt5nm;

    texture->faces = contents.faces;
    texture->levels = contents.levels;
    texture->is_signed = dds_channel_is_signed(format, 0);
    texture->has_luminance = format->pixels.kind == PIXELS_BUMP_LUMINANCE && format->pixels.bits[2];
    texture->serial = serial_next();
    bool ok =
        images_alloc(&contents, texture, error) && blocks_keep(source, &contents, texture, error);

    Progress progress = progress_begin("reading DDS", contents.faces * contents.face_size);
    for (int face = 0; face < contents.faces; face++) {
        uint64_t position = contents.start + face * contents.face_size;
        for (int level = 0; ok && level < contents.levels; level++)
            ok = image_decode(source, &contents, &position, &texture->images[face][level],
                              &progress, error);
    }
    progress_end(&progress);
    if (!ok)
        texture_free(texture);
    return ok;
}
