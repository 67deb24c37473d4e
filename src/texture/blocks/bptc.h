/* BC6H and BC7, and what they share. Table names are those of ARB_texture_compression_bptc. */
#ifndef EMBM_TEXTURE_BLOCKS_BPTC_H
#define EMBM_TEXTURE_BLOCKS_BPTC_H

#include "texture/blocks/bits.h"
#include "texture/blocks/blocks.h"

/* The bits of a block that are still unread, lowest first. */
typedef struct {
    uint64_t low, high;
} BitStream;

static inline BitStream stream_open(const uint8_t *block)
{
    return (BitStream){bits_load(block), bits_load(block + 8)};
}

/* Takes from 0 to 63 bits. */
static inline uint64_t stream_take(BitStream *stream, int count)
{
    const uint64_t value = stream->low & (((uint64_t)1 << count) - 1);
    stream->low = stream->low >> count | stream->high << 1 << (63 - count);
    stream->high >>= count;
    return value;
}

/* How a block's texels are divided among up to three pairs of endpoints. */
typedef struct {
    int subsets;
    uint32_t members;   /* each texel's subset, in two bits */
    uint8_t anchors[3]; /* rising; these texels' indices are stored without their top bit, a 0 */
} Partition;

Partition bptc_partition(int subsets, int number);

/* Takes the 16 indices, and gives them with `bits` bits each. */
uint64_t bptc_take_indices(BitStream *stream, const Partition *partition, int bits);

/* The weight of the second endpoint in 64ths, by the index's bit count and value. */
extern const uint8_t bptc_weights[5][16];

#endif
