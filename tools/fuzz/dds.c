/* libFuzzer's entry to the DDS reader and its block decoders. */
#include "texture/formats/dds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const ReadParams params = {.dxt5nm = size % 2 == 1};
    Texture texture;
    Error error;
    if (dds_decode(data, size, &params, &texture, &error))
        texture_free(&texture);
    return 0;
}
