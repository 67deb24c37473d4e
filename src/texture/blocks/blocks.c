#include "texture/blocks/blocks.h"

#include <string.h>

#include "texture/blocks/bptc.h"
#include "texture/blocks/encode.h"
#include "texture/blocks/s3tc.h"

const BlockCodec codec_bc1 = {8, 4, SAMPLE_U8, false, BLOCKS_BC1, bc1_decode, bc1_encode};
const BlockCodec codec_bc2 = {16, 4, SAMPLE_U8, false, BLOCKS_BC2, bc2_decode, NULL};
const BlockCodec codec_bc3 = {16, 4, SAMPLE_U8, false, BLOCKS_BC3, bc3_decode, bc3_encode};
const BlockCodec codec_rxgb = {16, 3, SAMPLE_U8, false, BLOCKS_NONE, rxgb_decode, NULL};
const BlockCodec codec_dxt5nm = {16, 2, SAMPLE_U8, false, BLOCKS_NONE, dxt5nm_decode, NULL};
const BlockCodec codec_bc4 = {8, 1, SAMPLE_U8, false, BLOCKS_NONE, bc4_decode, bc4_encode};
const BlockCodec codec_bc4_signed = {8, 1, SAMPLE_F32, true, BLOCKS_NONE, bc4s_decode, NULL};
const BlockCodec codec_bc5 = {16, 2, SAMPLE_U8, false, BLOCKS_NONE, bc5_decode, bc5_encode};
const BlockCodec codec_bc5_signed = {16,          2,           SAMPLE_F32, true,
                                     BLOCKS_NONE, bc5s_decode, bc5s_encode};
const BlockCodec codec_bc6h = {16, 3, SAMPLE_F32, false, BLOCKS_NONE, bc6h_decode, NULL};
const BlockCodec codec_bc6h_signed = {16, 3, SAMPLE_F32, false, BLOCKS_NONE, bc6hs_decode, NULL};
const BlockCodec codec_bc7 = {16, 4, SAMPLE_U8, false, BLOCKS_BC7, bc7_decode, NULL};

void blocks_decode_row(const BlockCodec *codec, const uint8_t *blocks, const Image *image, int y)
{
    const size_t stride = image_row_size(image);
    const size_t block_width = 4 * (size_t)image->channels * sample_size(image->type);
    const int rows = image->height - y < 4 ? image->height - y : 4;
    uint8_t *texels = image_row(image, y);

    for (size_t x = 0; x < stride; x += block_width, blocks += codec->block_size) {
        const size_t width = stride - x < block_width ? stride - x : block_width;
        if (rows == 4 && width == block_width) {
            codec->decode(blocks, texels + x, stride);
            continue;
        }
        /* The block overhangs the image. */
        uint8_t tile[4][sizeof(float[4][4])];
        codec->decode(blocks, (uint8_t *)tile, sizeof tile[0]);
        for (int row = 0; row < rows; row++)
            memcpy(texels + row * stride + x, tile[row], width);
    }
}
