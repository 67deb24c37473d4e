/* libFuzzer's entry to the reader of Radiance HDR. */
#include "decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_decode("a.hdr", data, size, NULL);
}
