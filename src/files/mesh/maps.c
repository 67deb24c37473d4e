/* Loads the colour and bump maps that a mesh's materials name, each picture once. */
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "files/mesh/import.h"
#include "system/system.h"
#include "texture/heights.h"
#include "texture/prepare.h"

/* The limit keeps the linear search for a loaded map short. */
enum { MAP_LIMIT = 10000, NOTICES_AT_MOST = 5 };

/* One material's use of a picture. */
typedef struct {
    MapSource *source;
    bool is_color;
    FileStatus file; /* all zeros if the picture is embedded or missing */
} Use;

typedef struct {
    const char *path; /* the mesh's */
    const MeshParams *params;
    Import *import;
    Mesh *mesh;
    Use *uses; /* one for each different map so far, loaded or not */
    size_t use_count, failures;
} Loader;

static bool uses_share_texture(const Use *a, const Use *b)
{
    const MapSource *p = a->source, *q = b->source;
    return a->file.inode == b->file.inode && a->file.device == b->file.device &&
           a->is_color == b->is_color && p->embedded.data == q->embedded.data &&
           p->maybe_heights == q->maybe_heights && (a->is_color || p->strength == q->strength) &&
           (a->file.kind != FILE_MISSING || strcmp(p->name, q->name) == 0);
}

static bool use_prepare(const Use *use, NormalParams params, Mesh *mesh, Texture *texture,
                        Error *error)
{
    params.scale *= use->source->strength;
    if (!texture_check_flat(texture, error))
        return false;
    if (use->is_color)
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

/* `path` is NULL for an embedded picture. */
static void use_load(Loader *loader, const Use *use, const char *path)
{
    MapSource *source = use->source;
    Mesh *mesh = loader->mesh;
    Texture *texture = &mesh->textures[mesh->texture_count];
    const ReadParams read = {.prefer_color = !source->maybe_heights,
                             .byte_order = loader->params->byte_order};
    Error error;
    if ((path ? texture_load(path, &read, texture, &error)
              : texture_decode(source->name, source->embedded.data, source->embedded.size, &read,
                               texture, &error)) &&
        (use_prepare(use, loader->params->normals, mesh, texture, &error) ||
         FAIL_IN(&error, source->name))) {
        source->texture = texture;
        mesh->texture_count++;
        return;
    }
    texture_free(texture);
    if (++loader->failures > NOTICES_AT_MOST)
        return;
    if (path && use->file.kind != FILE_REGULAR)
        notice("%s: its texture %s is missing", loader->path, source->name);
    else
        notice("%s: a texture is left out: %s", loader->path, error.message);
}

static bool map_load(Loader *loader, MapSource *source, bool is_color, Error *error)
{
    if (!source->name)
        return true;
    char *path = NULL;
    if (!source->embedded.data &&
        !(path = mesh_find_file(loader->path, source->name, loader->import->file.uris, error)))
        return false;
    const Use use = {source, is_color, path ? system_status(path) : (FileStatus){0}};
    size_t i = 0;
    while (i < loader->use_count && !uses_share_texture(&loader->uses[i], &use))
        i++;
    if (i < loader->use_count) {
        source->texture = loader->uses[i].source->texture;
    } else if (i < MAP_LIMIT) {
        loader->uses[loader->use_count++] = use;
        use_load(loader, &use, path);
    }
    free(path);
    return i < MAP_LIMIT || FAIL(error, "is over the limit of %d different textures", MAP_LIMIT);
}

bool import_load_maps(Import *import, const char *path, const MeshParams *params, Mesh *mesh,
                      Error *error)
{
    const size_t most =
        import->material_count < MAP_LIMIT / 2 ? 2 * import->material_count : MAP_LIMIT;
    Loader loader = {path, params, import, mesh,
                     .uses = import_alloc(import, most, sizeof(Use), error)};
    bool *seen = import_zeroed(import, import->material_count, sizeof *seen, error);
    mesh->textures = memory_alloc(most, sizeof(Texture), error);
    bool ok = loader.uses && seen && mesh->textures;
    for (size_t i = 0; ok && i < import->piece_count; i++) {
        const ptrdiff_t index = import->pieces[i].material - import->materials;
        MeshMaterial *material = &import->materials[index];
        ok = seen[index] ||
             ((params->skip_color_maps || map_load(&loader, &material->color, true, error)) &&
              (params->skip_normal_maps || map_load(&loader, &material->normal, false, error)));
        seen[index] = true;
    }
    if (ok && loader.failures > NOTICES_AT_MOST)
        notice("%s: %zu textures in all are missing or unreadable", path, loader.failures);
    return ok;
}
