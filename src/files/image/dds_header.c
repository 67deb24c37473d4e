/* The structures and flags are Microsoft's DDS_HEADER, DDS_PIXELFORMAT and DDS_HEADER_DXT10.
 * Writers are careless with the flags and the pitch, so reading relies on few of them. */
#include "files/image/dds_header.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    uint32_t size, flags, four_cc, bit_count, masks[4];
} PixelFormat;

typedef struct {
    char magic[4];
    uint32_t size, flags, height, width, pitch, depth, level_count, reserved[11];
    PixelFormat format;
    uint32_t caps, caps2, unused[3];
} Header;

typedef struct {
    uint32_t dxgi_format, dimension, misc_flags, array_size, misc_flags2;
} Header10;

_Static_assert(sizeof(Header) == 128 && sizeof(Header10) == 20, "the headers have no padding");

enum {
    DDSD_REQUIRED = 0x1007, /* caps, height, width and pixel format */
    DDSD_PITCH = 0x8,
    DDSD_MIPMAPCOUNT = 0x20000,
    DDSD_LINEARSIZE = 0x80000,

    DDPF_ALPHAPIXELS = 0x1,
    DDPF_ALPHA = 0x2,
    DDPF_FOURCC = 0x4,
    DDPF_PALETTEINDEXED8 = 0x20,
    DDPF_RGB = 0x40,
    DDPF_YUV = 0x200,
    DDPF_LUMINANCE = 0x20000,
    DDPF_BUMPLUMINANCE = 0x40000,
    DDPF_BUMPDUDV = 0x80000,

    DDSCAPS_COMPLEX = 0x8,
    DDSCAPS_TEXTURE = 0x1000,
    DDSCAPS_MIPMAP = 0x400000,
    DDSCAPS2_CUBEMAP = 0x200,
    DDSCAPS2_ALL_FACES = 0xfc00,
    DDSCAPS2_VOLUME = 0x200000,

    DX10_TEXTURE3D = 4,
    DX10_MISC_TEXTURECUBE = 0x4,
    DX10_ALPHA_MODE_MASK = 0x7,
    DX10_ALPHA_PREMULTIPLIED = 2,

    D3DFMT_A8P8 = 40,
    D3DFMT_P8 = 41,
};

#define DDPF_NORMAL 0x80000000u /* NVIDIA's addition */

static bool code_is(uint32_t code, const char *letters)
{
    return memcmp(&code, letters, sizeof code) == 0;
}

/* Repairs the masks that well-known writers get wrong, and drops an alpha that is not declared. */
static void masks_repair(PixelFormat *stored)
{
    uint32_t *masks = stored->masks;
    if (!(stored->flags & (DDPF_ALPHAPIXELS | DDPF_ALPHA | DDPF_BUMPDUDV)))
        masks[3] = 0;

    /* Luminance masks come repeated, empty, or placed for 32 bits. Luminance takes every bit that
     * alpha does not. */
    if (stored->flags & DDPF_LUMINANCE && stored->bit_count <= 16) {
        if (masks[3] == 0xff00)
            stored->bit_count = 16;
        const uint32_t all = (1u << stored->bit_count) - 1;
        if (masks[3] > all)
            masks[3] = 0xff00 & all;
        masks[0] = all & ~masks[3];
        masks[1] = masks[2] = 0;
    }

    /* Grey with alpha is read as RGBA. */
    if (masks[3] && !masks[1] && !masks[2])
        masks[1] = masks[2] = masks[0];

    /* D3DX exchanged the red and blue masks of the 10-bit formats, and other tools follow it. There
     * is only one signed 10-bit format, which has du in its lowest bits. */
    if (masks[1] == 0xffc00 && (masks[0] | masks[2]) == 0x3ff003ff &&
        !(stored->flags & DDPF_BUMPDUDV && masks[0] == 0x3ff)) {
        masks[0] ^= 0x3ff003ff;
        masks[2] ^= 0x3ff003ff;
    }
}

static bool format_from_masks(PixelFormat stored, DdsFormat *format, Error *error)
{
    if (stored.flags & DDPF_YUV)
        return FAIL(error, "DDS files in YUV are not supported; save it as RGB");
    if (stored.bit_count == 0 || stored.bit_count > 32 || stored.bit_count % 8 != 0)
        return FAIL(error, "DDS texels of %" PRIu32 " bits are not supported", stored.bit_count);
    masks_repair(&stored);

    const uint32_t *masks = stored.masks;
    *format = (DdsFormat){.pixels.size = (uint8_t)(stored.bit_count / 8)};
    if (stored.flags & DDPF_BUMPLUMINANCE)
        format->pixels.kind = PIXELS_BUMP_LUMINANCE;
    else if (stored.flags & DDPF_BUMPDUDV)
        format->pixels.kind = PIXELS_SIGNED;

    return pixels_set_masks(&format->pixels, masks) ||
           FAIL(error,
                "the DDS masks %" PRIx32 ", %" PRIx32 ", %" PRIx32 " and %" PRIx32
                " do not describe a texel of %" PRIu32 " bits",
                masks[0], masks[1], masks[2], masks[3], stored.bit_count);
}

static bool format_from_four_cc(uint32_t four_cc, DdsFormat *format, Error *error)
{
    const DdsFormat *known = dds_format_of_four_cc(four_cc);
    if (known) {
        *format = *known;
        return true;
    }
    char name[5] = "";
    for (int i = 0; i < 4; i++) {
        const int letter = (int)(four_cc >> 8 * i & 255);
        name[i] = (char)(letter < 128 && isprint(letter) ? letter : '?');
    }
    return FAIL(error, "the DDS format %s (FourCC %" PRIu32 ") is not supported", name, four_cc);
}

static bool format_read_dx10(Source *source, Header10 *extra, DdsFormat *format, Error *error)
{
    if (!source_take(source, extra, sizeof *extra, error))
        return false;
    const DdsFormat *known = dds_format_of_dxgi(extra->dxgi_format);
    if (!known)
        return FAIL(error, "the DDS format DXGI %" PRIu32 " is not supported", extra->dxgi_format);
    *format = *known;
    format->is_premultiplied =
        (extra->misc_flags2 & DX10_ALPHA_MODE_MASK) == DX10_ALPHA_PREMULTIPLIED;
    return true;
}

/* Some tools move one channel of DXT5 into alpha, which is more precise. Their FourCC says what
 * red, green, blue and alpha then hold, and x is nothing. Doom 3 calls xGBR "RXGB". */
static const char *swizzle_of_code(uint32_t code)
{
    static const char *const swizzles[] = {"xGBR", "RxBG", "RBxG", "xRBG", "RGxB", "xGxR"};
    for (size_t i = 0; i < COUNT_OF(swizzles); i++)
        if (code_is(code, swizzles[i]))
            return swizzles[i];
    return code_is(code, "RXGB") ? "xGBR" : code_is(code, "A2D5") ? "xGxR" : NULL;
}

/* Takes what follows the first header: the DX10 header, a palette, or nothing. */
static bool format_read(const PixelFormat *stored, Source *source, Header10 *extra,
                        DdsContents *contents, Error *error)
{
    const bool has_four_cc = stored->four_cc && (stored->flags & DDPF_FOURCC || !stored->bit_count);
    const uint32_t four_cc = has_four_cc ? stored->four_cc : 0;

    /* Beside a FourCC, NVIDIA's and AMD's tools put the order of the channels in the bit count. */
    const bool is_dxt5 = code_is(four_cc, "DXT5");
    contents->swizzle = swizzle_of_code(is_dxt5 ? stored->bit_count : four_cc);
    if (is_dxt5 && stored->flags & DDPF_NORMAL && !contents->swizzle)
        contents->swizzle = "xGxR";
    if (contents->swizzle) {
        contents->format = *dds_format_of_name("DXT5");
        return true;
    }
    contents->is_ati2 = code_is(four_cc, "ATI2");
    contents->has_palette = four_cc ? four_cc == D3DFMT_P8 || four_cc == D3DFMT_A8P8
                                    : stored->flags & DDPF_PALETTEINDEXED8;
    if (code_is(four_cc, "DX10"))
        return format_read_dx10(source, extra, &contents->format, error);
    if (!contents->has_palette)
        return four_cc ? format_from_four_cc(four_cc, &contents->format, error)
                       : format_from_masks(*stored, &contents->format, error);

    /* Some writers give the bits of a palette's colour, 24 or 32, in place of a texel's. */
    const bool is_a8p8 = four_cc == D3DFMT_A8P8 || stored->bit_count == 16;
    const uint8_t alpha_bits = is_a8p8 || stored->flags & DDPF_ALPHAPIXELS ? 8 : 0;
    contents->format.pixels = (PixelLayout){.size = is_a8p8 ? 2 : 1, .bits = {8, 8, 8, alpha_bits}};
    return source_take(source, contents->palette, sizeof contents->palette, error);
}

static bool shape_read(const Header *header, const Header10 *extra, DdsContents *contents,
                       Error *error)
{
    if (!image_check_size(header->width, header->height, error))
        return false;
    contents->width = (int)header->width;
    contents->height = (int)header->height;
    if (header->depth > 1 &&
        (header->caps2 & DDSCAPS2_VOLUME || extra->dimension == DX10_TEXTURE3D))
        return FAIL(error, "the DDS file is a volume of %" PRIu32 " slices; save one of them",
                    header->depth);

    const uint32_t faces = header->caps2 & DDSCAPS2_ALL_FACES;
    const bool is_cube =
        faces || header->caps2 & DDSCAPS2_CUBEMAP || extra->misc_flags & DX10_MISC_TEXTURECUBE;
    contents->faces = is_cube ? CUBE_FACES : 1;
    if (faces && faces != DDSCAPS2_ALL_FACES)
        return FAIL(error, "the DDS cube has only %d of its 6 faces", __builtin_popcount(faces));
    if (is_cube && header->width != header->height)
        return FAIL(error, "the DDS cube's faces are %d x %d, not square", contents->width,
                    contents->height);
    return true;
}

/* Rows are not padded, whatever the pitch says, unless the file's length proves otherwise. */
static size_t row_padding(const Header *header, const DdsContents *contents, size_t size)
{
    const size_t row_size = dds_row_size(&contents->format, contents->width);
    const bool padded = !contents->format.codec && contents->levels == 1 &&
                        header->pitch == (row_size + 3) / 4 * 4 &&
                        (uint64_t)header->pitch * header->height * contents->faces == size;
    return padded ? header->pitch - row_size : 0;
}

/* Finds where the levels lie in the `size` bytes that follow the headers. */
static bool levels_read(const Header *header, size_t size, DdsContents *contents, Error *error)
{
    const int whole_chain = 32 - __builtin_clz(header->width | header->height);
    const uint64_t room = size / contents->faces;
    const DdsFormat *format = &contents->format;
    const int width = contents->width, height = contents->height;

    /* Trust a level count that lacks its flag, or goes past 1 x 1, only if the data is there. */
    int stored = header->level_count > 31 ? 31 : (int)header->level_count;
    if (stored == 0 ||
        (!(header->flags & DDSD_MIPMAPCOUNT) && dds_face_size(format, width, height, 1) == room))
        stored = 1;
    if (stored > whole_chain && dds_face_size(format, width, height, stored) > room)
        stored = whole_chain;

    const uint64_t needed = dds_face_size(format, width, height, stored);
    if (needed > room)
        return FAIL(error, "the DDS file is cut off: it has %zu of %" PRIu64 " bytes of texels",
                    size, needed * contents->faces);
    contents->levels = stored < whole_chain ? stored : whole_chain;
    contents->row_padding = row_padding(header, contents, size);
    contents->face_size = needed + contents->row_padding * header->height;
    return true;
}

bool dds_header_read(Source *source, DdsContents *contents, Error *error)
{
    Header header;
    Header10 extra = {0};
    *contents = (DdsContents){0};
    if (!source_take(source, &header, sizeof header, error) ||
        !format_read(&header.format, source, &extra, contents, error) ||
        !shape_read(&header, &extra, contents, error) ||
        !levels_read(&header, source_left(source), contents, error))
        return false;

    /* Some writers count a cube's faces as an array of six. */
    const bool is_one_cube = contents->faces == CUBE_FACES && extra.array_size == CUBE_FACES &&
                             source_left(source) / CUBE_FACES / 2 < contents->face_size;
    if (extra.array_size > 1 && !is_one_cube)
        return FAIL(error, "the DDS file is an array of %" PRIu32 " textures; save one of them",
                    extra.array_size);
    return true;
}

static PixelFormat format_describe(const DdsFormat *format)
{
    const PixelLayout *pixels = &format->pixels;
    PixelFormat stored = {.size = sizeof stored, .flags = DDPF_FOURCC, .four_cc = format->d3d9};
    if (format->codec)
        memcpy(&stored.four_cc, format->name, sizeof stored.four_cc);
    if (format->codec || pixels->kind == PIXELS_FLOAT || pixels->size > 4)
        return stored;

    static const uint32_t kind_flags[] = {[PIXELS_UNSIGNED] = DDPF_RGB,
                                          [PIXELS_SIGNED] = DDPF_BUMPDUDV,
                                          [PIXELS_BUMP_LUMINANCE] = DDPF_BUMPLUMINANCE};
    stored.flags = pixels_channels(pixels) == 1 ? DDPF_LUMINANCE : kind_flags[pixels->kind];
    if (pixels->kind == PIXELS_UNSIGNED && pixels->bits[3])
        stored.flags |= DDPF_ALPHAPIXELS;
    stored.four_cc = 0;
    stored.bit_count = 8u * pixels->size;
    for (int c = 0; c < 4; c++)
        stored.masks[c] = ((1u << pixels->bits[c]) - 1) << pixels->shifts[c];
    return stored;
}

void dds_header_write(FILE *stream, const DdsFormat *format, const Texture *texture)
{
    const Image *image = &texture->images[0][0];
    const size_t pitch_rows = format->codec ? (size_t)dds_row_count(format, image->height) : 1;
    Header header = {
        .magic = {'D', 'D', 'S', ' '},
        .size = sizeof header - sizeof header.magic,
        .flags = DDSD_REQUIRED | (format->codec ? DDSD_LINEARSIZE : DDSD_PITCH),
        .height = (uint32_t)image->height,
        .width = (uint32_t)image->width,
        .pitch = (uint32_t)(dds_row_size(format, image->width) * pitch_rows),
        .level_count = (uint32_t)texture->levels,
        .format = format_describe(format),
        .caps = DDSCAPS_TEXTURE,
    };
    if (texture->levels > 1) {
        header.flags |= DDSD_MIPMAPCOUNT;
        header.caps |= DDSCAPS_COMPLEX | DDSCAPS_MIPMAP;
    }
    if (texture->faces == CUBE_FACES) {
        header.caps |= DDSCAPS_COMPLEX;
        header.caps2 = DDSCAPS2_CUBEMAP | DDSCAPS2_ALL_FACES;
    }
    fwrite(&header, sizeof header, 1, stream);
}
