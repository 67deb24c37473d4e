/* stb_bc1 IN OUT.dds: a peer. It encodes an image, whose sides are multiples of 4, with stb_dxt on
 * all cores. */
#define STB_DXT_IMPLEMENTATION
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stb/stb_dxt.h>
#include <stb/stb_image.h>

int main(int argc, char **argv)
{
    int width = 0, height = 0, channels = 0;
    uint8_t *texels = argc == 3 ? stbi_load(argv[1], &width, &height, &channels, 4) : NULL;
    const size_t across = (size_t)width / 4, down = (size_t)height / 4;
    uint8_t *blocks = texels ? calloc(across * down, 8) : NULL;
    if (!blocks)
        return 2;
#pragma omp parallel for schedule(dynamic)
    for (size_t y = 0; y < down; y++) {
        for (size_t x = 0; x < across; x++) {
            uint8_t block[4][16];
            for (size_t row = 0; row < 4; row++)
                memcpy(block[row], texels + 16 * ((4 * y + row) * across + x), 16);
            stb_compress_dxt_block(blocks + 8 * (y * across + x), block[0], 0, STB_DXT_NORMAL);
        }
    }
    const uint32_t header[32] = {0x20534444,      124,       0x1007, (uint32_t)height,
                                 (uint32_t)width, [19] = 32, 4,      0x31545844 /* DXT1 */,
                                 [27] = 0x1000};
    FILE *file = fopen(argv[2], "wb");
    const int written = file && fwrite(header, sizeof header, 1, file) == 1 &&
                        fwrite(blocks, 8, across * down, file) == across * down;
    free(blocks);
    stbi_image_free(texels);
    return file && fclose(file) == 0 && written ? 0 : 2;
}
