/* BC1 to BC5 are built from two parts of 8 bytes: four colours, and a ramp of eight values. The
 * appendices of EXT_texture_compression_s3tc and ARB_texture_compression_rgtc define them in real
 * numbers, which are rounded here once. Drivers round earlier, and differ by a step or two. */
#include "texture/blocks/bits.h"
#include "texture/blocks/blocks.h"

#define OPAQUE 0xff000000u

/* The mean of `count` RGB 5:6:5 colours, from the sums of their fields, as RGB bytes. */
static inline uint32_t color_mean(uint32_t red, uint32_t green, uint32_t blue, uint32_t count)
{
    return (red * 255 + 31 * count / 2) / (31 * count) |
           (green * 255 + 63 * count / 2) / (63 * count) << 8 |
           (blue * 255 + 31 * count / 2) / (31 * count) << 16;
}

static inline uint32_t color_mix(uint32_t a, uint32_t a_parts, uint32_t b, uint32_t b_parts)
{
    return color_mean((a >> 11) * a_parts + (b >> 11) * b_parts,
                      (a >> 5 & 63) * a_parts + (b >> 5 & 63) * b_parts,
                      (a & 31) * a_parts + (b & 31) * b_parts, a_parts + b_parts);
}

/* Only in BC1 does this part give alpha: it has a mode of three colours and transparent black. */
static inline void colors_decode(const uint8_t *part, bool is_bc1, uint32_t texels[16])
{
    const uint64_t word = bits_load(part);
    const uint32_t a = word & 0xffff, b = word >> 16 & 0xffff, alpha = is_bc1 ? OPAQUE : 0;
    const bool has_four = a > b || !is_bc1;
    const uint32_t palette[4] = {
        alpha | color_mix(a, 1, b, 0),
        alpha | color_mix(a, 0, b, 1),
        alpha | (has_four ? color_mix(a, 2, b, 1) : color_mix(a, 1, b, 1)),
        has_four ? alpha | color_mix(a, 1, b, 2) : 0,
    };
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        texels[i] = palette[word >> (32 + 2 * i) & 3];
}

/* The weight of the second end at each index, in 35ths: sevenths or fifths. In the ramp of fifths,
 * indices 6 and 7 mean the least and the greatest possible value. */
enum { RAMP_WHOLE = 35 };
static const int ramp_weights[2][8] = {{0, 35, 7, 14, 21, 28}, {0, 35, 5, 10, 15, 20, 25, 30}};

static inline int ramp_value(int a, int b, bool has_eight, int index)
{
    return a * RAMP_WHOLE + (b - a) * ramp_weights[has_eight][index];
}

/* Adds the ramp's values to the texels, as the byte at bit `shift`. */
static inline void ramp_decode(const uint8_t *part, int shift, uint32_t texels[16])
{
    const bool has_eight = part[0] > part[1];
    uint32_t palette[8];
    for (int i = 0; i < 8; i++)
        palette[i] =
            (uint32_t)(ramp_value(part[0], part[1], has_eight, i) + RAMP_WHOLE / 2) / RAMP_WHOLE
            << shift;
    if (!has_eight) {
        palette[6] = 0;
        palette[7] = 255u << shift;
    }
    const uint64_t word = bits_load(part);
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        texels[i] |= palette[word >> (16 + 3 * i) & 7];
}

/* Writes floats `step` bytes apart. An end of -128 means -1, as -127 does. */
static void ramp_decode_signed(const uint8_t *part, uint8_t *texels, size_t step, size_t stride)
{
    const int a = bits_signed(part[0], 8), b = bits_signed(part[1], 8);
    float palette[8];
    for (int i = 0; i < 8; i++)
        palette[i] = (float)ramp_value(a < -127 ? -127 : a, b < -127 ? -127 : b, a > b, i) /
                     (127 * RAMP_WHOLE);
    if (a <= b) {
        palette[6] = -1;
        palette[7] = 1;
    }
    const uint64_t word = bits_load(part);
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; i++)
        memcpy(texels + i / 4 * stride + i % 4 * step, &palette[word >> (16 + 3 * i) & 7],
               sizeof(float));
}

/* Writes the low `channels` bytes of each word. */
static inline void texels_store(const uint32_t words[16], size_t channels, uint8_t *texels,
                                size_t stride)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; i++)
        memcpy(texels + i / 4 * stride + i % 4 * channels, &words[i], channels);
}

static void bc1_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    uint32_t words[16];
    colors_decode(block, true, words);
    texels_store(words, 4, texels, stride);
}

static void bc2_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    const uint64_t alphas = bits_load(block);
    uint32_t words[16];
    colors_decode(block + 8, false, words);
    for (int i = 0; i < 16; i++)
        words[i] |= (uint32_t)(alphas >> 4 * i & 15) * 17 << 24;
    texels_store(words, 4, texels, stride);
}

static void bc3_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    uint32_t words[16];
    colors_decode(block + 8, false, words);
    ramp_decode(block, 24, words);
    texels_store(words, 4, texels, stride);
}

static void bc4_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    uint32_t words[16] = {0};
    ramp_decode(block, 0, words);
    texels_store(words, 1, texels, stride);
}

static void bc5_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    uint32_t words[16] = {0};
    ramp_decode(block, 0, words);
    ramp_decode(block + 8, 8, words);
    texels_store(words, 2, texels, stride);
}

static void bc4s_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    ramp_decode_signed(block, texels, sizeof(float), stride);
}

static void bc5s_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    ramp_decode_signed(block, texels, sizeof(float[2]), stride);
    ramp_decode_signed(block + 8, texels + sizeof(float), sizeof(float[2]), stride);
}

const BlockCodec codec_bc1 = {8, 4, SAMPLE_U8, false, BLOCKS_BC1, bc1_decode};
const BlockCodec codec_bc2 = {16, 4, SAMPLE_U8, false, BLOCKS_BC2, bc2_decode};
const BlockCodec codec_bc3 = {16, 4, SAMPLE_U8, false, BLOCKS_BC3, bc3_decode};
const BlockCodec codec_bc4 = {8, 1, SAMPLE_U8, false, BLOCKS_NONE, bc4_decode};
const BlockCodec codec_bc5 = {16, 2, SAMPLE_U8, false, BLOCKS_NONE, bc5_decode};
const BlockCodec codec_bc4_signed = {8, 1, SAMPLE_F32, true, BLOCKS_NONE, bc4s_decode};
const BlockCodec codec_bc5_signed = {16, 2, SAMPLE_F32, true, BLOCKS_NONE, bc5s_decode};
