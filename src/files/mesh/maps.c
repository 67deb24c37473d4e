#include "files/mesh/maps.h"

#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "files/input.h"
#include "files/mesh/paths.h"
#include "texture/heights.h"
#include "texture/prepare.h"

typedef enum { ROLE_COLOR, ROLE_NORMAL, ROLES } Role;

/* A picture in one role. mesh->textures has the same order. */
typedef struct {
    const MapSource *source;
    Role role;
    char *path; /* NULL if it is embedded */
    FileStatus status;
} Map;

typedef struct {
    const char *mesh_path;
    Map *maps;
    int count;
} MapList;

enum { MAP_NONE = -1, MAP_UNKNOWN = -2 };

static bool map_prepare(const Map *map, const NormalParams *params, Texture *texture, Error *error)
{
    if (map->role == ROLE_COLOR)
        return prepare_color(texture, error);
    if (!map->source->maybe_heights || texture_holds_normals(texture))
        return prepare_normals(texture, params, error);
    Texture heights = *texture;
    *texture = (Texture){0};
    const bool ok = heights_prepare(&heights, params, map->source->name, error) &&
                    prepare_normals_from_heights(&heights.images[0][0], params, texture, error);
    texture_free(&heights);
    return ok;
}

static bool embedded_read(const MapSource *source, Texture *texture, Error *error)
{
    if (source->size > 0) {
        char name[64];
        snprintf(name, sizeof name, "embedded .%s", source->extension);
        return texture_decode(name, source->data, source->size, &(ReadParams){0}, texture, error);
    }
    Image image;
    if (!image_check_size(source->width, source->height, error) ||
        !image_alloc(&image, (int)source->width, (int)source->height, 4, SAMPLE_U8, error))
        return false;
    const int from_bgra[] = {2, 1, 0, 3};
    uint8_t *bytes = image.data;
    for (size_t i = 0; i < image_row_size(&image) * source->height; i++)
        bytes[i] = source->data[i - i % 4 + (size_t)from_bgra[i % 4]];
    *texture = texture_of_image(image);
    return true;
}

/* Leaves the texture empty if its file is missing. */
static bool map_load(const MapList *list, const Map *map, const NormalParams *params,
                     Texture *texture, Error *error)
{
    const ReadParams read = {.prefer_color = !map->source->maybe_heights};
    bool ok = map->path ? texture_load(map->path, &read, texture, error)
                        : embedded_read(map->source, texture, error);
    if (!ok && map->path && map->status.kind != FILE_REGULAR) {
        notice("%s: its texture %s is missing", list->mesh_path, map->source->name);
        return true;
    }
    if (ok && texture->faces != 1)
        ok = FAIL(error, "%s: is a cube map, not a flat texture", map->source->name);
    return (ok && map_prepare(map, params, texture, error)) || FAIL_IN(error, list->mesh_path);
}

static bool maps_same(const Map *a, const Map *b)
{
    if (a->role != b->role || a->source->data != b->source->data)
        return false;
    if (a->status.kind == FILE_REGULAR)
        return a->status.device == b->status.device && a->status.inode == b->status.inode;
    return !a->path || !b->path || strcmp(a->path, b->path) == 0;
}

/* Gives the map's place in the list, adding it if it is new. */
static bool list_find(MapList *list, const MapSource *source, Role role, int *index, Error *error)
{
    Map map = {.source = source, .role = role};
    if (!source->data) {
        map.path = mesh_path_find(list->mesh_path, source->name, error);
        if (!map.path)
            return false;
        map.status = system_status(map.path);
    }
    for (*index = 0; *index < list->count; ++*index) {
        if (maps_same(&list->maps[*index], &map)) {
            free(map.path);
            return true;
        }
    }
    list->maps[list->count++] = map;
    return true;
}

/* `chosen` holds, for each material and role, an index into the list. */
static bool list_fill(MapList *list, const MeshParams *params, const Import *import,
                      int (*chosen)[ROLES], Error *error)
{
    for (int i = 0; i < import->material_count; i++)
        chosen[i][ROLE_COLOR] = chosen[i][ROLE_NORMAL] = MAP_UNKNOWN;
    const bool skipped[ROLES] = {params->skip_color_maps, params->skip_normal_maps};
    for (size_t i = 0; i < import->piece_count; i++) {
        const MaterialMaps *material = &import->materials[import->pieces[i].material];
        const MapSource *sources[ROLES] = {&material->color, &material->normal};
        for (Role role = 0; role < ROLES; role++) {
            int *index = &chosen[import->pieces[i].material][role];
            if (skipped[role] || !sources[role]->name)
                *index = MAP_NONE;
            if (*index == MAP_UNKNOWN && !list_find(list, sources[role], role, index, error))
                return false;
        }
    }
    return true;
}

/* Fills `textures` with where each map went: NULL if it is missing. */
static bool list_load(const MapList *list, const NormalParams *params, Mesh *mesh,
                      const Texture **textures, Error *error)
{
    mesh->textures = memory_zeroed((size_t)list->count, sizeof(Texture), error);
    if (!mesh->textures)
        return false;
    for (int i = 0; i < list->count; i++) {
        Texture *texture = &mesh->textures[mesh->texture_count++];
        if (!map_load(list, &list->maps[i], params, texture, error))
            return false;
        textures[i] = texture->faces ? texture : NULL;
        mesh->texture_count -= !textures[i];
    }
    return true;
}

bool mesh_maps_load(const char *path, const MeshParams *params, Import *import, Mesh *mesh,
                    Error *error)
{
    const size_t most = (size_t)import->material_count * ROLES;
    MapList list = {path, memory_alloc(most, sizeof(Map), error), 0};
    int(*chosen)[ROLES] = memory_alloc(most, sizeof(int), error);
    const Texture **textures = memory_zeroed(most, sizeof(void *), error);
    const bool ok = list.maps && chosen && textures &&
                    list_fill(&list, params, import, chosen, error) &&
                    list_load(&list, &params->normals, mesh, textures, error);
    for (size_t i = 0; ok && i < import->piece_count; i++) {
        Piece *piece = &import->pieces[i];
        const int *indices = chosen[piece->material];
        piece->color_map = indices[ROLE_COLOR] < 0 ? NULL : textures[indices[ROLE_COLOR]];
        piece->normal_map = indices[ROLE_NORMAL] < 0 ? NULL : textures[indices[ROLE_NORMAL]];
    }
    for (int i = 0; i < list.count; i++)
        free(list.maps[i].path);
    free(list.maps);
    free(chosen);
    free(textures);
    return ok;
}
