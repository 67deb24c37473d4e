/* BC7: RGBA from one to three pairs of endpoints. A colour is held in one word, with 16 bits to a
 * channel, so that one multiplication weighs all four. */
#include "texture/blocks/bptc.h"

#define EACH_CHANNEL UINT64_C(0x0001000100010001)
#define ALPHA_CHANNEL UINT64_C(0xffff000000000000)

/* A P-bit is one more bit below all the channels of an endpoint, or of both of a subset's. */
typedef enum { P_NONE, P_EACH, P_SHARED } PBits;

typedef struct {
    int subsets, partition_bits, rotation_bits, selection_bits;
    int color_bits, alpha_bits;
    PBits p_bits;
    int index_bits, second_index_bits;
} Mode;

/* Table M. */
static const Mode modes[8] = {
    {3, 4, 0, 0, 4, 0, P_EACH, 3, 0}, {2, 6, 0, 0, 6, 0, P_SHARED, 3, 0},
    {3, 6, 0, 0, 5, 0, P_NONE, 2, 0}, {2, 6, 0, 0, 7, 0, P_EACH, 2, 0},
    {1, 0, 2, 1, 5, 6, P_NONE, 2, 3}, {1, 0, 2, 0, 7, 8, P_NONE, 2, 2},
    {1, 0, 0, 0, 7, 7, P_EACH, 4, 0}, {2, 6, 0, 0, 5, 5, P_EACH, 2, 0},
};

typedef struct {
    uint64_t indices;
    int bits;
} Indices;

/* Widens channels of `bits` bits to 8 by repeating their top bits. */
static uint64_t channels_widen(uint64_t channels, int bits)
{
    channels <<= 8 - bits;
    return (channels | channels >> bits) & 255 * EACH_CHANNEL;
}

static void endpoints_take(BitStream *stream, const Mode *mode, uint64_t endpoints[6])
{
    const int count = 2 * mode->subsets, extra = mode->p_bits != P_NONE;
    for (int c = 0; c < 4; c++) {
        const int bits = c < 3 ? mode->color_bits : mode->alpha_bits;
        uint64_t values = stream_take(stream, count * bits);
        for (int end = 0; end < count; end++, values >>= bits)
            endpoints[end] |= (values & ((1u << bits) - 1)) << (16 * c + extra);
    }

    const int sharing = mode->p_bits == P_SHARED;
    const uint64_t p_bits = stream_take(stream, extra * count >> sharing);
    for (int end = 0; end < count; end++) {
        const uint64_t stored = endpoints[end] | (p_bits >> (end >> sharing) & 1) * EACH_CHANNEL;
        const uint64_t alpha =
            mode->alpha_bits ? channels_widen(stored >> 48, mode->alpha_bits + extra) : 255;
        endpoints[end] =
            channels_widen(stored & ~ALPHA_CHANNEL, mode->color_bits + extra) | alpha << 48;
    }
}

/* The next texel's colour between a pair of endpoints, as RGBA bytes. */
static inline uint32_t color_next(const uint64_t pair[2], Indices *from)
{
    const uint64_t weight = bptc_weights[from->bits][from->indices & ((1u << from->bits) - 1)];
    from->indices >>= from->bits;
    uint64_t color = (pair[0] * (64 - weight) + pair[1] * weight + 32 * EACH_CHANNEL) >> 6;
    color &= 255 * EACH_CHANNEL;
    color |= color >> 8;
    return (uint32_t)(color & 0xffff) | (uint32_t)(color >> 32) << 16;
}

/* In modes 4 and 5 alpha has its own indices, and may then change places with a colour. */
static void alphas_replace(const uint64_t pair[2], Indices alphas, int rotation,
                           uint32_t colors[16])
{
    const int place = rotation ? 8 * (rotation - 1) : 24;
    for (int i = 0; i < 16; i++) {
        const uint32_t alpha = color_next(pair, &alphas) >> 24;
        const uint32_t color = (colors[i] & 0xffffff) | colors[i] >> place << 24;
        colors[i] = (color & ~(255u << place)) | alpha << place;
    }
}

static void colors_decode(const uint8_t *block, uint32_t colors[16])
{
    const int number = __builtin_ctz(block[0]);
    const Mode *mode = &modes[number];
    BitStream stream = stream_open(block);
    stream_take(&stream, number + 1);
    const Partition partition =
        bptc_partition(mode->subsets, (int)stream_take(&stream, mode->partition_bits));
    const int rotation = (int)stream_take(&stream, mode->rotation_bits);
    const bool swap_indices = stream_take(&stream, mode->selection_bits);
    uint64_t endpoints[6] = {0};
    endpoints_take(&stream, mode, endpoints);

    Indices sets[2] = {{.bits = mode->index_bits}, {.bits = mode->second_index_bits}};
    for (int i = 0; i < 2 && sets[i].bits; i++)
        sets[i].indices = bptc_take_indices(&stream, &partition, sets[i].bits);

    Indices indices = sets[swap_indices];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
        const size_t subset = partition.members >> 2 * i & 3;
        colors[i] = color_next(&endpoints[2 * subset], &indices);
    }
    if (mode->second_index_bits)
        alphas_replace(endpoints, sets[!swap_indices], rotation, colors);
}

static void bc7_decode(const uint8_t *block, uint8_t *texels, size_t stride)
{
    uint32_t colors[16] = {0}; /* the reserved mode is transparent black */
    if (block[0] != 0)
        colors_decode(block, colors);
    for (size_t row = 0; row < 4; row++)
        memcpy(texels + row * stride, &colors[4 * row], sizeof colors / 4);
}

const BlockCodec codec_bc7 = {16, 4, SAMPLE_U8, false, BLOCKS_BC7, bc7_decode};
