/* Turns the texels of a DDS file into images. */
#include "files/image/dds.h"

#include <string.h>

#include "files/image/dds_header.h"
#include "files/image/rows.h"
#include "files/image/unpack.h"

typedef struct {
    const DdsContents *contents;
    const Image *image;
    bool green_first;
} Level;

static void palette_row_decode(const DdsContents *contents, const uint8_t *stored,
                               const Image *image, int y)
{
    const int size = contents->format.pixels.size;
    for (int x = 0; x < image->width; x++, stored += size) {
        uint8_t *texel =
            memcpy(image_texel(image, x, y), contents->palette[stored[0]], (size_t)image->channels);
        if (size == 2)
            texel[3] = stored[1];
    }
}

/* `green_first` exchanges the two halves of each BC5 block. */
static void row_decode(const void *job, int row, uint8_t *bytes)
{
    const Level *level = job;
    const DdsFormat *format = &level->contents->format;
    for (size_t i = 0; level->green_first && i < dds_row_size(format, level->image->width);
         i += 16) {
        uint8_t first[8];
        memcpy(first, bytes + i, 8);
        memcpy(bytes + i, bytes + i + 8, 8);
        memcpy(bytes + i + 8, first, 8);
    }
    if (format->codec)
        blocks_decode_row(format->codec, bytes, level->image, 4 * row);
    else if (level->contents->has_palette)
        palette_row_decode(level->contents, bytes, level->image, row);
    else
        pixels_unpack(&format->pixels, bytes, level->image, row);
}

static bool level_read(Source *source, const DdsContents *contents, int level, bool green_first,
                       Image *image, Error *error)
{
    const DdsFormat *format = &contents->format;
    const int width = dds_level_side(contents->width, level);
    const int height = dds_level_side(contents->height, level);
    const Rows rows = {dds_row_count(format, height), dds_row_size(format, width),
                       contents->row_padding};
    return image_alloc(image, width, height, dds_channels(format), dds_sample_type(format),
                       error) &&
           rows_decode(source, rows, row_decode, &(Level){contents, image, green_first}, error) &&
           (!format->is_premultiplied || image_unpremultiply(image, error));
}

static void channels_unswizzle(float *texels, int count, int channels, const void *swizzle)
{
    const char *letters = swizzle;
    const size_t red = strcspn(letters, "R"), green = strcspn(letters, "G"),
                 blue = strcspn(letters, "B");
    for (float *texel = texels; count-- > 0; texel += channels)
        memcpy(texel, (const float[]){texel[red], texel[green], texel[blue]}, 3 * sizeof *texel);
}

/* Keeps a copy of the compressed blocks, if a GL driver would decode them to the same texels. */
static bool blocks_keep(const Source *source, uint64_t start, const DdsContents *contents,
                        Texture *texture, Error *error)
{
    const BlockCodec *codec = contents->format.codec;
    if (!codec || codec->driver_format == BLOCKS_NONE || contents->format.is_premultiplied)
        return true;
    const size_t size =
        dds_face_size(&contents->format, contents->width, contents->height, contents->levels);
    texture->blocks = memory_alloc(texture->faces, size, error);
    if (!texture->blocks)
        return false;
    texture->block_format = codec->driver_format;
    for (int face = 0; face < texture->faces; face++)
        if (source_read_at(source, start + face * contents->face_size,
                           texture->blocks + face * size, size) != size)
            return FAIL(error, CUT_OFF);
    return true;
}

bool dds_read(Source *source, ReadParams *params, Texture *texture, Error *error)
{
    DdsContents contents;
    const DdsFormat *format = &contents.format;
    if (!dds_header_read(source, &contents, error))
        return false;
    const bool green_first = contents.is_ati2 && params->ati2_order == ATI2_YX;
    params->dxt5nm |= contents.swizzle && strcmp(contents.swizzle, "xGxR") == 0;
    params->ati2_order = contents.is_ati2 ? ATI2_XY : params->ati2_order;

    *texture = (Texture){
        .faces = contents.faces,
        .levels = contents.levels,
        .is_signed = dds_channel_is_signed(format, 0),
        .has_luminance = format->pixels.kind == PIXELS_BUMP_LUMINANCE && format->pixels.bits[2],
        .serial = serial_next(),
    };
    if (format->pixels.kind == PIXELS_SIGNED && !format->codec)
        texture->numbers.high = (float)(1 << format->pixels.bits[0]) / 2 - 1;
    const uint64_t start = source_position(source);
    for (int face = 0; face < contents.faces; face++) {
        source_seek(source, start + face * contents.face_size);
        for (int level = 0; level < contents.levels; level++)
            if (!level_read(source, &contents, level, green_first, &texture->images[face][level],
                            error))
                return false;
    }
    if (!contents.swizzle || params->dxt5nm)
        return blocks_keep(source, start, &contents, texture, error);
    return texture_map_to_rgb(texture, (TexelMap){channels_unswizzle, contents.swizzle}, error);
}
