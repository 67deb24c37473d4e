/* libFuzzer's entry to the reader of raw files. The last three bytes choose the options too. */
#include "decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a.raw", "a.r16", "a.r32", "a"};
    if (size < 3)
        return fuzz_decode(names[0], data, size, NULL);
    const uint8_t *choices = data + size - 3;
    const bool size_is_named = choices[0] & 8;
    const ReadParams params = {
        .prefer_color = choices[0] & 4,
        .byte_order = (choices[0] >> 4) % 3,
        .raw_size = {size_is_named ? choices[1] + 1 : 0, size_is_named ? choices[2] + 1 : 0},
    };
    return fuzz_decode(names[choices[0] & 3], data, size, &params);
}
