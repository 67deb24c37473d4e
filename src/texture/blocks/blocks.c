#include "texture/blocks/blocks.h"

#include <string.h>

void blocks_decode_row(const BlockCodec *codec, const uint8_t *blocks, const Image *image, int y)
{
    const size_t stride = image_row_size(image);
    const size_t block_width = 4 * image_texel_size(image);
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
