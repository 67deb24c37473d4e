#include "files/mesh/import.h"

#include <stdlib.h>
#include <string.h>

#include "files/input.h"

const mat4s transform_none = {GLM_MAT4_IDENTITY_INIT};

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

void *import_alloc(Import *import, uint64_t count, size_t size, Error *error)
{
    return import_keep(import, memory_alloc(count, size, error), error);
}

void *import_zeroed(Import *import, uint64_t count, size_t size, Error *error)
{
    return import_keep(import, memory_zeroed(count, size, error), error);
}

bool import_alloc_materials(Import *import, size_t count, Error *error)
{
    const MapSource none = {.strength = 1, .transform = {GLM_MAT3_IDENTITY_INIT}};
    import->material_count = count;
    import->materials = import_alloc(import, count, sizeof(MeshMaterial), error);
    for (size_t i = 0; import->materials && i < count; i++)
        import->materials[i] = (MeshMaterial){none, none, .tint = GLMS_VEC3_ONE};
    return import->materials != NULL;
}

void import_omit(Import *import, const char *what)
{
    char *list = import->file.omitted;
    if (!strstr(list, what))
        text_append(list, sizeof import->file.omitted, "%s%s", *list ? ", " : "", what);
}

bool import_protect(Finder *finder, const char *name, Error *error)
{
    char *path = finder->mesh_path ? finder_find(finder, name, error) : NULL;
    const bool ok = path ? input_protect(path, error) : !finder->mesh_path;
    free(path);
    return ok;
}

void import_free(Import *import)
{
    for (size_t i = 0; i < import->block_count; i++)
        free(import->blocks[i]);
    free(import->blocks);
    *import = (Import){0};
}

bool import_check_limits(uint64_t triangles, uint64_t objects, Error *error)
{
    if (triangles > MESH_TRIANGLE_LIMIT)
        return FAIL(error, "is over the limit of %d million triangles",
                    MESH_TRIANGLE_LIMIT / 1000000);
    return objects <= 1000000 || FAIL(error, "is over the limit of a million separate objects");
}

bool import_check_encoding(const char *head, Error *error)
{
    return (memcmp(head, "\xFF\xFE", 2) != 0 && memcmp(head, "\xFE\xFF", 2) != 0) ||
           FAIL(error, "is UTF-16 text; save it as UTF-8");
}

/* The extension scales, then turns anticlockwise as seen in the picture, then moves. Putting 1 - v
 * for v before and after those steps gives this matrix. */
mat3s uv_transform_of_gltf(vec2s offset, float rotation, vec2s scale)
{
    const float c = cosf(rotation), s = sinf(rotation);
    return (mat3s){{{c * scale.x, s * scale.x, 0},
                    {-s * scale.y, c * scale.y, 0},
                    {offset.x + s * scale.y, 1 - offset.y - c * scale.y, 1}}};
}
