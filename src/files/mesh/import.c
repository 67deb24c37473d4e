#include "files/mesh/import.h"

#include <stdlib.h>

void *import_keep(Import *import, void *block, Error *error)
{
    const size_t count = import->block_count;
    void **blocks = import->blocks;
    if (block && (count & (count - 1)) == 0) /* the list doubles */
        blocks = memory_resize(blocks, 2 * count + 1, sizeof *blocks, error);
    if (!block || !blocks) {
        free(block);
        return NULL;
    }
    import->blocks = blocks;
    return blocks[import->block_count++] = block;
}

void *import_alloc(Import *import, size_t count, size_t size, Error *error)
{
    return import_keep(import, memory_alloc(count, size, error), error);
}

bool import_alloc_materials(Import *import, size_t count, Error *error)
{
    import->material_count = (int)count;
    import->materials =
        import_keep(import, memory_zeroed(count, sizeof(MaterialMaps), error), error);
    return import->materials != NULL;
}

void import_free(Import *import)
{
    for (size_t i = 0; i < import->block_count; i++)
        free(import->blocks[i]);
    free(import->blocks);
    *import = (Import){0};
}
