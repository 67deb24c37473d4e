/* Truevision TGA, version 2.0. Field numbers are those of its specification. */
#include <stdlib.h>
#include <string.h>

#include "files/image/fields.h"
#include "files/image/rows.h"
#include "files/image/unpack.h"

enum { HEADER_SIZE = 18, LONGEST_PACKET = 128 };
enum { TYPE_MAPPED = 1, TYPE_COLOR = 2, TYPE_GREY = 3, TYPE_RUN_LENGTH = 8 }; /* field 3 */
enum { FROM_RIGHT = 0x10, FROM_TOP = 0x20 };                                  /* field 5.6 */

typedef struct {
    int type; /* without the bit TYPE_RUN_LENGTH */
    bool run_length;
    int width, height;
    int texel_size, color_size; /* in bytes; they differ when texels index the map */
    uint32_t map_first, map_count;
    uint8_t descriptor;
    uint8_t *map;
} Tga;

/* Old writers let a packet run on into the next row. */
typedef struct {
    int left;
    bool repeats;
    uint8_t texel[4];
} Packet;

static int bytes_of_depth(int bits)
{
    return bits == 15 ? 2 : bits % 8 == 0 && bits <= 32 ? bits / 8 : 0;
}

/* Reads the header and the colour map. */
static bool header_read(Source *source, Tga *tga, Error *error)
{
    uint8_t header[HEADER_SIZE];
    if (!source_take(source, header, sizeof header, error))
        return false;
    const int has_map = header[1], entry_size = bytes_of_depth(header[7]);
    *tga = (Tga){
        .type = header[2] & ~TYPE_RUN_LENGTH,
        .run_length = header[2] & TYPE_RUN_LENGTH,
        .map_first = little_endian_16(header + 3),
        .map_count = has_map ? little_endian_16(header + 5) : 0,
        .width = (int)little_endian_16(header + 12),
        .height = (int)little_endian_16(header + 14),
        .texel_size = bytes_of_depth(header[16]),
        .descriptor = header[17],
    };
    tga->color_size = tga->type == TYPE_MAPPED ? entry_size : tga->texel_size;
    if (has_map > 1 || tga->type < TYPE_MAPPED || tga->type > TYPE_GREY || !tga->texel_size ||
        !tga->color_size || (tga->type != TYPE_COLOR && tga->texel_size > 2))
        return FAIL(error, "is not a TGA file");
    source_seek(source, HEADER_SIZE + (uint64_t)header[0]);
    const size_t map_size = (size_t)tga->map_count * (size_t)entry_size;
    tga->map = memory_alloc(map_size, 1, error);
    return tga->map && source_take(source, tga->map, map_size, error);
}

bool tga_is_plausible(Source *source)
{
    Tga tga = {0};
    source_seek(source, 0);
    const bool ok = header_read(source, &tga, &(Error){0}) && tga.width && tga.height;
    free(tga.map);
    return ok;
}

static bool packets_read(Source *source, const Tga *tga, Packet *packet, uint8_t *row, Error *error)
{
    const size_t size = (size_t)tga->texel_size;
    for (int x = 0; x < tga->width;) {
        if (packet->left == 0) {
            const int head = source_byte(source);
            packet->left = head % LONGEST_PACKET + 1;
            packet->repeats = head >= LONGEST_PACKET;
            if (head == EOF ||
                (packet->repeats && !source_take(source, packet->texel, size, error)))
                return FAIL(error, CUT_OFF);
        }
        const int count = packet->left < tga->width - x ? packet->left : tga->width - x;
        uint8_t *texels = row + (size_t)x * size;
        if (packet->repeats) {
            for (size_t i = 0; i < (size_t)count; i++) /* the row has bytes to spare */
                memcpy(texels + i * size, packet->texel, sizeof packet->texel);
        } else if (!source_take(source, texels, (size_t)count * size, error)) {
            return false;
        }
        packet->left -= count;
        x += count;
    }
    return true;
}

static bool colors_look_up(const Tga *tga, const uint8_t *indices, uint8_t *colors, Error *error)
{
    const size_t size = (size_t)tga->color_size;
    for (size_t x = 0; x < (size_t)tga->width; x++) {
        const uint32_t index =
            tga->texel_size == 1 ? indices[x] : little_endian_16(indices + 2 * x);
        if (index - tga->map_first >= tga->map_count)
            return FAIL(error, "is a damaged TGA file (colour %u is not in its map)", index);
        /* Both buffers have bytes to spare. */
        memcpy(colors + x * size, tga->map + (index - tga->map_first) * size, 4);
    }
    return true;
}

/* The top bit is left out: writers disagree on what it means. */
static const PixelLayout pixels_555 = {.size = 2, .bits = {5, 5, 5}, .shifts = {10, 5, 0}};

static bool texels_read(Source *source, const Tga *tga, Image *image, Error *error)
{
    const bool is_555 = tga->color_size == 2 && tga->type != TYPE_GREY;
    const RowLayout layout = {
        .channels = is_555 ? 3 : tga->color_size,
        .blue_first = true,
        .bottom_up = !(tga->descriptor & FROM_TOP),
    };
    if (!tga->run_length && !is_555 && tga->type != TYPE_MAPPED)
        return rows_read(source, tga->width, tga->height, layout, image, error);

    const double least_bits =
        tga->run_length ? 8.0 * (1 + tga->texel_size) / LONGEST_PACKET : 8.0 * tga->texel_size;
    if (!source_check_image_size(source, tga->width, tga->height, least_bits, error) ||
        !image_alloc(image, tga->width, tga->height, layout.channels, SAMPLE_U8, error))
        return false;
    uint8_t *stored = memory_alloc((size_t)tga->width, 8, error);
    if (!stored)
        return false;
    uint8_t *colors = tga->type == TYPE_MAPPED ? stored + (size_t)tga->width * 4 : stored;
    Packet packet = {0};
    bool ok = true;
    for (int y = 0; ok && y < tga->height; y++) {
        ok = tga->run_length
                 ? packets_read(source, tga, &packet, stored, error)
                 : source_take(source, stored, (size_t)tga->width * (size_t)tga->texel_size, error);
        ok = ok && (tga->type != TYPE_MAPPED || colors_look_up(tga, stored, colors, error));
        const int row = layout.bottom_up ? tga->height - 1 - y : y;
        if (ok && is_555)
            pixels_unpack(&pixels_555, colors, image, row);
        else if (ok)
            texels_reorder(colors, tga->width, layout, image_row(image, row));
    }
    free(stored);
    return ok;
}

bool tga_read(Source *source, Image *image, Error *error)
{
    Tga tga = {0};
    const bool ok =
        header_read(source, &tga, error) && texels_read(source, &tga, image, error) &&
        image_spread_grey_alpha(image, error) &&
        image_orient(image, (Orientation){.from_right = tga.descriptor & FROM_RIGHT}, error);
    free(tga.map);
    return ok;
}

/* Bottom row first, since some readers ignore the bit that says otherwise. */
bool tga_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    (void)extension;
    const RowLayout layout = {
        .channels = image->channels == 2 ? 3 : image->channels,
        .blue_first = true,
        .bottom_up = true,
    };
    const uint8_t header[HEADER_SIZE] = {
        [2] = layout.channels == 1 ? TYPE_GREY : TYPE_COLOR,
        [12] = (uint8_t)image->width,
        [13] = (uint8_t)(image->width >> 8),
        [14] = (uint8_t)image->height,
        [15] = (uint8_t)(image->height >> 8),
        [16] = (uint8_t)(8 * layout.channels),
        [17] = layout.channels == 4 ? 8 : 0, /* bits of alpha */
    };
    fwrite(header, sizeof header, 1, stream);
    return rows_write(stream, image, layout, error);
}
