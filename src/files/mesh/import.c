#include "files/mesh/import.h"

#include <string.h>

const mat4s transform_identity = {GLM_MAT4_IDENTITY_INIT};

void *import_keep(Import *import, void *block, Error *error)
{
    return text_list_add(&import->blocks, block, error) ? block : NULL;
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

void import_free(Import *import)
{
    text_list_free(&import->blocks);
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
