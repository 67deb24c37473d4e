/* libFuzzer's entry to the reader of PBM, PGM, PPM, PAM and PFM. */
#include "decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_decode("a.pnm", data, size, NULL);
}
