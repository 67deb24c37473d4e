/* libFuzzer's entry to the reader of PNG. */
#include <png.h>
#include <zlib.h>

#include "decode.h"

/* Gives each whole chunk its right sum, without which few changes would get past the header. */
static void sums_mend(uint8_t *file, size_t size)
{
    enum { SIGNATURE_SIZE = 8, WORD = 4, OVERHEAD = 3 * WORD };
    for (size_t at = SIGNATURE_SIZE; at + OVERHEAD <= size;) {
        const uint32_t length = png_get_uint_32(file + at);
        if (length > size - at - OVERHEAD)
            return;
        const uint32_t sum = (uint32_t)crc32(0, file + at + WORD, WORD + length);
        at += OVERHEAD + (size_t)length;
        png_save_uint_32(file + at - WORD, sum);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = malloc(size + 1);
    if (!file)
        return 0;
    memcpy(file, data, size);
    sums_mend(file, size);
    fuzz_decode("a.png", file, size, NULL);
    free(file);
    return 0;
}
