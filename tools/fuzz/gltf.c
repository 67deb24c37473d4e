/* libFuzzer's entry to the glTF and GLB reader. */
#include "mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_mesh(gltf_read, data, size);
}
