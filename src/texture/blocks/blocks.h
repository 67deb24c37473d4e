/* Block compression: each 4 x 4 texels take 8 or 16 bytes, left to right and then downwards. */
#ifndef EMBM_TEXTURE_BLOCKS_BLOCKS_H
#define EMBM_TEXTURE_BLOCKS_BLOCKS_H

#include "texture/texture.h"

/* Writes a block's four rows of texels, `stride` bytes apart. Every bit pattern is accepted. */
typedef void BlockDecoder(const uint8_t *block, uint8_t *texels, size_t stride);

typedef struct {
    size_t block_size;
    int channels; /* of the decoded image */
    SampleType type;
    bool is_signed;
    BlockFormat driver_format; /* what a driver decodes to the same picture, if anything */
    BlockDecoder *decode;
} BlockCodec;

extern const BlockCodec codec_bc1, codec_bc2, codec_bc3, codec_bc4, codec_bc4_signed, codec_bc5,
    codec_bc5_signed, codec_bc6h, codec_bc6h_signed, codec_bc7;

/* Decodes one row of blocks into the rows from `y` on, as far as the image has them. */
void blocks_decode_row(const BlockCodec *codec, const uint8_t *blocks, const Image *image, int y);

/* Encodes the four rows from `y` on, as BC1 (which comes out opaque), BC3, BC4, BC5 or signed BC5.
 * The image has 8 bits, and at least the codec's channels apart from alpha. For the signed codec a
 * byte is 128 + 127 v. */
typedef void BlockRowEncoder(const BlockCodec *codec, const Image *image, int y, uint8_t *blocks);
BlockRowEncoder LANES_COPIES(blocks_encode_row);
#define blocks_encode_row LANES_WIDEST(blocks_encode_row)

#endif
