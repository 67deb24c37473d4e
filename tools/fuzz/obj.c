/* libFuzzer's entry to the OBJ reader. */
#include "mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_mesh(obj_read, data, size);
}
