/* libFuzzer's entry to the reader of TGA. */
#include "decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_decode("a.tga", data, size, NULL);
}
