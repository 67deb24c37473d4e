/* Hands rows of texels to the line fit, and packs its lines into the 8-byte parts of blocks. */
#include "texture/blocks/encode.h"

#include "base/vectorize.h"
#include "texture/blocks/bits.h"
#include "texture/blocks/line_fit.h"

typedef struct {
    LineFormat line;
    int zero;      /* the code that stands for 0 */
    int shifts[3]; /* of each channel within an end */
    int end_bits, index_bits;
} PartFormat;

/* Hardware widens 5 and 6 bits to 8 by repeating the top ones, which these spacings express. */
static const PartFormat color_part = {
    .line = {3, 3, {{31, 8.25f}, {63, 4.0625f}, {31, 8.25f}}},
    .shifts = {11, 5, 0},
    .end_bits = 16,
    .index_bits = 2,
};
static const PartFormat ramp_part = {.line = {1, 7, {{255, 1}}}, .end_bits = 8, .index_bits = 3};
static const PartFormat signed_ramp_part = {
    .line = {1, 7, {{254, 1}}},
    .zero = 127,
    .end_bits = 8,
    .index_bits = 3,
};

/* Sorts one channel of a row by block, as values from 0 to 255, or to 254 if they are signed. */
static void row_gather(const float *row, int zero, PerBlock values[4])
{
    const float scale = zero ? (float)zero : 255, offset = (float)zero, top = scale + offset;
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
#pragma GCC unroll 4
        for (int x = 0; x < 4; x++) {
            const float value = row[4 * b + x] * scale + offset;
            values[x][b] = clamp_float(value == value ? value : offset, 0, top);
        }
    }
}

/* The indices of eight texels. Index 0 is the first end, 1 the second, and the rest lie between
 * them in order. Where the ends are reversed, so are the positions. */
static void indices_pack(const PartFormat *format, const PerBlock *positions, const int32_t *first,
                         const int32_t *second, uint32_t *packed)
{
    const int steps = format->line.steps, bits = format->index_bits;
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const int reversal = first[b] < second[b] ? steps : 0;
        uint32_t indices = 0;
#pragma GCC unroll 8
        for (int i = 7; i >= 0; i--) {
            const int position = (int)positions[i][b] ^ reversal;
            const int index = position == steps ? 1 : position + (position > 0);
            indices = indices << bits | (uint32_t)index;
        }
        packed[b] = indices;
    }
}

/* The greater end goes first: that selects the mode with the most positions. Equal ends select the
 * other mode, but then every index is 0. */
static void parts_pack(const PartFormat *format, const Lines *lines, uint64_t *parts)
{
    int32_t ends[2][BATCH_BLOCKS] = {{0}};
    uint32_t indices[2][BATCH_BLOCKS];
    for (int c = 0; c < format->line.channels; c++) {
        const int shift = format->shifts[c];
#pragma omp simd
        for (int b = 0; b < BATCH_BLOCKS; b++) {
            ends[0][b] |= (int32_t)lines->codes[c][0][b] << shift;
            ends[1][b] |= (int32_t)lines->codes[c][1][b] << shift;
        }
    }
    indices_pack(format, &lines->positions[0], ends[0], ends[1], indices[0]);
    indices_pack(format, &lines->positions[8], ends[0], ends[1], indices[1]);

    const int end_bits = format->end_bits, half_bits = 8 * format->index_bits;
    const int32_t zero = format->zero, mask = (1 << end_bits) - 1;
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const int32_t greater = ends[0][b] > ends[1][b] ? ends[0][b] : ends[1][b];
        const int32_t lesser = ends[0][b] + ends[1][b] - greater;
        const uint32_t both =
            (uint32_t)((greater - zero) & mask) | (uint32_t)((lesser - zero) & mask) << end_bits;
        parts[b] = both | (indices[0][b] | (uint64_t)indices[1][b] << half_bits) << 2 * end_bits;
    }
}

/* Encodes the channels from `channel` on, as `count` parts that lie `stride` bytes apart. */
static void parts_encode(const PartFormat *format, const Batch rows[4], int channel, int count,
                         uint8_t *output, size_t stride)
{
    BlockTexels texels;
    Lines lines;
    uint64_t parts[BATCH_BLOCKS];
    for (int c = 0; c < format->line.channels; c++)
        for (size_t y = 0; y < 4; y++)
            row_gather(rows[y].channels[channel + c], format->zero, &texels.values[c][4 * y]);
    lines_fit(&format->line, &texels, &lines);
    parts_pack(format, &lines, parts);
    for (int b = 0; b < count; b++)
        memcpy(output + b * stride, &parts[b], sizeof parts[b]);
}

void bc1_encode(const Batch rows[4], int count, uint8_t *blocks)
{
    parts_encode(&color_part, rows, 0, count, blocks, 8);
}

void bc3_encode(const Batch rows[4], int count, uint8_t *blocks)
{
    parts_encode(&ramp_part, rows, 3, count, blocks, 16);
    parts_encode(&color_part, rows, 0, count, blocks + 8, 16);
}

void bc4_encode(const Batch rows[4], int count, uint8_t *blocks)
{
    parts_encode(&ramp_part, rows, 0, count, blocks, 8);
}

void bc5_encode(const Batch rows[4], int count, uint8_t *blocks)
{
    parts_encode(&ramp_part, rows, 0, count, blocks, 16);
    parts_encode(&ramp_part, rows, 1, count, blocks + 8, 16);
}

void bc5s_encode(const Batch rows[4], int count, uint8_t *blocks)
{
    parts_encode(&signed_ramp_part, rows, 0, count, blocks, 16);
    parts_encode(&signed_ramp_part, rows, 1, count, blocks + 8, 16);
}
