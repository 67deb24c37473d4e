/* libFuzzer's entry to the reader of BMP. */
#include "decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_decode("a.bmp", data, size, NULL);
}
