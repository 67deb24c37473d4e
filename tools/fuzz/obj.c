/* libFuzzer's entry to the OBJ reader. */
#include <stdlib.h>

#include "files/mesh/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Source source = source_of_memory(data, size);
    Import import = {0};
    const bool ok = obj_read(&source, &import, &(Error){0});
    for (size_t i = 0; ok && i < import.piece_count; i++)
        for (uint32_t corner = 0; corner < import.pieces[i].index_count; corner++)
            if (import.pieces[i].indices[corner] >= import.pieces[i].vertex_count)
                abort();
    import_free(&import);
    return 0;
}
