/* Loads the colour and bump maps that a mesh's materials name, each picture once. */
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "files/input.h"
#include "files/mesh/import.h"
#include "files/mesh/paths.h"
#include "texture/heights.h"
#include "texture/prepare.h"

enum { NOTICES_AT_MOST = 5 };

/* One material's use of a picture. Uses with equal keys share a texture. */
typedef struct Use {
    struct {
        uint64_t kind;          /* 0 for colours, 1 for normals, 2 for normals or heights */
        uint64_t device, inode; /* or, for an embedded picture, all ones and its address */
        double strength;
    } key;
    MapSource *source;
    char *path; /* NULL if the picture is embedded */
    bool missing;
    const struct Use *first; /* with this key */
} Use;

static bool use_prepare(const Use *use, NormalParams params, Mesh *mesh, Texture *texture,
                        Error *error)
{
    params.scale *= use->source->strength;
    if (!texture_check_flat(texture, error))
        return false;
    if (use->key.kind == 0)
        return prepare_color(texture, error);
    params.from = use->source->maybe_heights ? params.from : FROM_NORMALS;
    if (!bumps_prepare(texture, &params, use->source->name, error))
        return false;
    if (texture_holds_normals(texture))
        return prepare_normals(texture, &params, error);
    mesh->has_heights = true;
    Texture heights = *texture;
    *texture = (Texture){0};
    const bool ok = prepare_normals_from_heights(&heights.images[0][0], &params, texture, error);
    texture_free(&heights);
    return ok;
}

static bool use_read(const Use *use, ByteOrder order, Texture *texture, Error *error)
{
    const MapSource *source = use->source;
    const ReadParams params = {.prefer_color = !source->maybe_heights, .byte_order = order};
    return use->path ? texture_load(use->path, &params, texture, error)
                     : texture_decode(source->name, source->embedded.data, source->embedded.size,
                                      &params, texture, error);
}

static bool use_make(Finder *finder, MapSource *source, bool is_color, Use *use, Error *error)
{
    *use = (Use){{is_color ? 0 : 1 + source->maybe_heights, UINT64_MAX,
                  (uintptr_t)source->embedded.data, is_color ? 1 : source->strength},
                 .source = source};
    if (source->embedded.data)
        return true;
    if (!(use->path = finder_find(finder, source->name, error)))
        return false;
    const FileStatus status = system_status(use->path);
    use->missing = status.kind != FILE_REGULAR;
    use->key.device = status.device;
    use->key.inode = status.inode;
    return true;
}

/* Lists the maps of the materials that pieces use, in the order of their first use. */
static bool uses_find(const char *path, const MeshParams *params, Import *import, Use *uses,
                      size_t *count, Error *error)
{
    Finder finder = {path, .uris = import->file.uris};
    bool *seen = import_zeroed(import, import->material_count, sizeof *seen, error);
    bool ok = seen;
    for (size_t i = 0; ok && i < import->piece_count; i++) {
        const ptrdiff_t index = import->pieces[i].material - import->materials;
        MeshMaterial *material = &import->materials[index];
        if (!seen[index] && material->color.name && !params->skip_color_maps)
            ok = use_make(&finder, &material->color, true, &uses[(*count)++], error);
        if (ok && !seen[index] && material->normal.name && !params->skip_normal_maps)
            ok = use_make(&finder, &material->normal, false, &uses[(*count)++], error);
        seen[index] = true;
    }
    finder_free(&finder);
    return ok;
}

static int keys_compare(const Use *a, const Use *b)
{
    const int order = memcmp((const char *)&a->key, (const char *)&b->key, sizeof a->key);
    return order || !a->missing || !b->missing ? order : strcmp(a->path, b->path);
}

static int uses_compare(const void *first, const void *second)
{
    const Use *a = *(const Use *const *)first, *b = *(const Use *const *)second;
    const int order = keys_compare(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Sets each use's `first`, and returns how many keys there are. */
static size_t uses_match(Use *uses, size_t count, Use **sorted)
{
    size_t keys = 0;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &uses[i];
    qsort(sorted, count, sizeof(void *), uses_compare);
    for (size_t i = 0; i < count; i++) {
        const bool is_new = i == 0 || keys_compare(sorted[i - 1], sorted[i]) != 0;
        sorted[i]->first = is_new ? sorted[i] : sorted[i - 1]->first;
        keys += is_new;
    }
    return keys;
}

static void uses_load(const char *path, const MeshParams *params, const Use *uses, size_t count,
                      Mesh *mesh)
{
    size_t failures = 0;
    for (const Use *use = uses; use < uses + count; use++) {
        Texture *texture = &mesh->textures[mesh->texture_count];
        Error error;
        if (use->first != use) {
            use->source->texture = use->first->source->texture;
        } else if (use_read(use, params->byte_order, texture, &error) &&
                   (use_prepare(use, params->normals, mesh, texture, &error) ||
                    FAIL_IN(&error, use->source->name))) {
            use->source->texture = texture;
            mesh->texture_count++;
        } else {
            texture_free(texture);
            if (++failures <= NOTICES_AT_MOST && use->missing)
                notice("%s: its texture %s is missing", path, use->source->name);
            else if (failures <= NOTICES_AT_MOST)
                notice("%s: a texture is left out: %s", path, error.message);
        }
    }
    if (failures > NOTICES_AT_MOST)
        notice("%s: %zu textures in all are missing or unreadable", path, failures);
}

bool import_load_maps(Import *import, const char *path, const MeshParams *params, Mesh *mesh,
                      Error *error)
{
    size_t count = 0;
    Use *uses = import_alloc(import, 2 * import->material_count, sizeof *uses, error);
    Use **sorted = import_alloc(import, 2 * import->material_count, sizeof(void *), error);
    const bool ok =
        uses && sorted && uses_find(path, params, import, uses, &count, error) &&
        (mesh->textures = memory_zeroed(uses_match(uses, count, sorted), sizeof(Texture), error));
    if (ok)
        uses_load(path, params, uses, count, mesh);
    for (size_t i = 0; i < count; i++)
        free(uses[i].path);
    return ok;
}
