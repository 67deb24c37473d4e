/* libFuzzer's entry to the DDS reader and its block decoders. */
#include "decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_decode("a.dds", data, size,
                       &(ReadParams){.dxt5nm = size % 2 == 1, .ati2_order = size / 2 % 2});
}
