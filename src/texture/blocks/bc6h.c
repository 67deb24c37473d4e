/* BC6H: half floats, from one or two pairs of endpoints whose bits lie scattered in the block. */
#include "texture/blocks/bptc.h"

#include <stdlib.h>

/* The channels of the four endpoints. */
enum { END_OF_RUNS, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, VALUE_COUNT };

/* The block's next bits go to value[last:first]. With last below first, they go in reverse. */
typedef struct {
    uint8_t value, last, first;
} BitRun;

typedef struct {
    int subsets; /* 0 in a reserved mode */
    int endpoint_bits;
    bool has_deltas; /* the other endpoints are stored as differences from the first */
    int other_bits[3];
    BitRun runs[24];
} Mode;

/* Tables MF and F, by mode number. */
/* clang-format off */
static const Mode modes[32] = {
    [0] = {2, 10, true, {5, 5, 5}, {
        {G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0},
        {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [1] = {2, 7, true, {6, 6, 6}, {
        {G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 6, 0}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
        {G0, 6, 0}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 6, 0}, {B3, 3, 3}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0},
        {R2, 5, 0}, {R3, 5, 0}}},
    [2] = {2, 11, true, {5, 4, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0}, {R0, 10, 10}, {G2, 3, 0}, {G1, 3, 0},
        {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},
        {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [6] = {2, 11, true, {4, 5, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {G3, 4, 4}, {G2, 3, 0},
        {G1, 4, 0}, {G0, 10, 10}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0},
        {R2, 3, 0}, {B3, 0, 0}, {B3, 2, 2}, {R3, 3, 0}, {G2, 4, 4}, {B3, 3, 3}}},
    [10] = {2, 11, true, {4, 4, 5}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {B2, 4, 4}, {G2, 3, 0},
        {G1, 3, 0}, {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B0, 10, 10}, {B2, 3, 0},
        {R2, 3, 0}, {B3, 1, 1}, {B3, 2, 2}, {R3, 3, 0}, {B3, 4, 4}, {B3, 3, 3}}},
    [14] = {2, 9, true, {5, 5, 5}, {
        {R0, 8, 0}, {B2, 4, 4}, {G0, 8, 0}, {G2, 4, 4}, {B0, 8, 0}, {B3, 4, 4}, {R1, 4, 0},
        {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [18] = {2, 8, true, {6, 5, 5}, {
        {R0, 7, 0}, {G3, 4, 4}, {B2, 4, 4}, {G0, 7, 0}, {B3, 2, 2}, {G2, 4, 4}, {B0, 7, 0},
        {B3, 3, 3}, {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0},
        {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [22] = {2, 8, true, {5, 6, 5}, {
        {R0, 7, 0}, {B3, 0, 0}, {B2, 4, 4}, {G0, 7, 0}, {G2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
        {G3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0},
        {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [26] = {2, 8, true, {5, 5, 6}, {
        {R0, 7, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 7, 0}, {B2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
        {B3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0},
        {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [30] = {2, 6, false, {6, 6, 6}, {
        {R0, 5, 0}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 5, 0}, {G2, 5, 5},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 5, 0}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0},
        {R2, 5, 0}, {R3, 5, 0}}},
    [3] = {1, 10, false, {10, 10, 10}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 9, 0}, {G1, 9, 0}, {B1, 9, 0}}},
    [7] = {1, 11, true, {9, 9, 9}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 8, 0}, {R0, 10, 10}, {G1, 8, 0}, {G0, 10, 10},
        {B1, 8, 0}, {B0, 10, 10}}},
    [11] = {1, 12, true, {8, 8, 8}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 7, 0}, {R0, 10, 11}, {G1, 7, 0}, {G0, 10, 11},
        {B1, 7, 0}, {B0, 10, 11}}},
    [15] = {1, 16, true, {4, 4, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 15}, {G1, 3, 0}, {G0, 10, 15},
        {B1, 3, 0}, {B0, 10, 15}}},
};
/* clang-format on */

static void values_take(BitStream *stream, const BitRun *runs, uint32_t values[VALUE_COUNT])
{
    for (const BitRun *run = runs; run->value != END_OF_RUNS; run++) {
        if (run->last >= run->first)
            values[run->value] |= stream_take(stream, run->last - run->first + 1) << run->first;
        else
            for (int bit = run->first; bit >= run->last; bit--)
                values[run->value] |= stream_take(stream, 1) << bit;
    }
}

/* Stretches a magnitude of `bits` bits over `full_bits`, to the middle of its interval, but keeps
 * the two extremes. */
static int32_t magnitude_stretch(int32_t magnitude, int bits, int full_bits)
{
    if (bits >= 15 || magnitude == 0)
        return magnitude;
    if (magnitude >= (1 << bits) - 1)
        return (1 << full_bits) - 1;
    return (2 * magnitude + 1) << (full_bits - bits - 1);
}

static int32_t endpoint_unquantize(uint32_t stored, int bits, bool is_signed)
{
    if (!is_signed)
        return magnitude_stretch((int32_t)(stored & ((1u << bits) - 1)), bits, 16);
    const int32_t value = bits_signed(stored, bits);
    const int32_t magnitude = magnitude_stretch(abs(value), bits - 1, 15);
    return value < 0 ? -magnitude : magnitude;
}

static void endpoints_take(BitStream *stream, const Mode *mode, bool is_signed,
                           int32_t endpoints[4][3])
{
    uint32_t values[VALUE_COUNT] = {0};
    values_take(stream, mode->runs, values);
    for (int end = 0; end < 2 * mode->subsets; end++) {
        for (int c = 0; c < 3; c++) {
            uint32_t stored = values[R0 + 3 * end + c];
            if (end > 0 && mode->has_deltas)
                stored = values[R0 + c] + (uint32_t)bits_signed(stored, mode->other_bits[c]);
            endpoints[end][c] = endpoint_unquantize(stored, mode->endpoint_bits, is_signed);
        }
    }
}

/* Scaled by 31/32 of its range, the value is the bit pattern of a half. */
static inline float value_finish(int32_t value, bool is_signed)
{
    const uint32_t magnitude = (uint32_t)abs(value) * 31 >> (is_signed ? 5 : 6);
    return half_to_float(magnitude | (value < 0 ? 0x8000 : 0));
}

static void block_decode(const uint8_t *block, bool is_signed, uint8_t *texels, size_t stride)
{
    BitStream stream = stream_open(block);
    const Mode *mode = &modes[stream_take(&stream, block[0] & 2 ? 5 : 2)];
    int32_t mixed[16 * 3] = {0}; /* a reserved mode is black */

    if (mode->subsets > 0) {
        int32_t endpoints[4][3] = {{0}};
        endpoints_take(&stream, mode, is_signed, endpoints);
        const int number = (int)stream_take(&stream, mode->subsets == 2 ? 5 : 0);
        const Partition partition = bptc_partition(mode->subsets, number);
        const int bits = mode->subsets == 2 ? 3 : 4;
        uint64_t indices = bptc_take_indices(&stream, &partition, bits);

        for (int i = 0; i < 16; i++, indices >>= bits) {
            const size_t subset = partition.members >> 2 * i & 1;
            const int32_t *a = endpoints[2 * subset], *b = endpoints[2 * subset + 1];
            const int32_t weight = bptc_weights[bits][indices & ((1u << bits) - 1)];
#pragma GCC unroll 3
            for (int c = 0; c < 3; c++)
                mixed[3 * i + c] = (a[c] * (64 - weight) + b[c] * weight + 32) >> 6;
        }
    }

    float values[16 * 3];
#pragma omp simd
    for (int i = 0; i < 16 * 3; i++)
        values[i] = value_finish(mixed[i], is_signed);
    for (size_t row = 0; row < 4; row++)
        memcpy(texels + row * stride, &values[row * 4 * 3], sizeof values / 4);
}

static void bc6h_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    block_decode(block, false, texels, stride);
}

static void bc6hs_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    block_decode(block, true, texels, stride);
}

const BlockCodec codec_bc6h = {16, 3, SAMPLE_F32, false, BLOCKS_NONE, bc6h_decode};
const BlockCodec codec_bc6h_signed = {16, 3, SAMPLE_F32, false, BLOCKS_NONE, bc6hs_decode};
