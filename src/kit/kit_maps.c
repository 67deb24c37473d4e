#include "kit/kit_maps.h"

#include <stdlib.h>

const char *const kit_face_names[CUBE_FACES] = {
    "environment_px.png", "environment_nx.png", "environment_py.png",
    "environment_ny.png", "environment_pz.png", "environment_nz.png",
};

const KitMap *kit_map_find(const KitMapList *list, const Texture *texture)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i].texture == texture)
            return &list->items[i];
    return NULL;
}

/* The first of a kind is "normal", the second "normal2". */
static bool map_write(KitFolder *folder, const Texture *texture, const char *kind, int number,
                      KitMap *map, Error *error)
{
    map->texture = texture;
    snprintf(map->png, sizeof map->png, "%s%.0d.png", kind, number > 1 ? number : 0);
    snprintf(map->dds, sizeof map->dds, "%s%.0d.dds", kind, number > 1 ? number : 0);
    return kit_folder_add_texture(folder, map->png, texture, NULL, error) &&
           kit_folder_add_texture(folder, map->dds, texture, "rgba8", error);
}

static bool list_add(KitFolder *folder, KitMapList *list, const Texture *texture, const char *kind,
                     Error *error)
{
    if (!texture || kit_map_find(list, texture))
        return true;
    KitMap *items = memory_resize(list->items, (size_t)list->count + 1, sizeof *items, error);
    if (!items)
        return false;
    list->items = items;
    list->count++;
    return map_write(folder, texture, kind, list->count, &items[list->count - 1], error);
}

static bool cube_write(KitFolder *folder, const Texture *cube, Error *error)
{
    bool ok = kit_folder_add_texture(folder, KIT_CUBE_DDS, cube, "rgba8", error);
    for (int face = 0; ok && face < CUBE_FACES; face++) {
        const Texture borrowed = texture_of_image(cube->images[face][0]);
        ok = kit_folder_add_texture(folder, kit_face_names[face], &borrowed, NULL, error);
    }
    return ok;
}

static bool dudv_write(KitFolder *folder, const Dudv *dudv, KitMaps *maps, Error *error)
{
    return map_write(folder, dudv->map, "dudv", 1, &maps->dudv, error) &&
           kit_folder_add_texture(folder, KIT_SIGNED_DUDV, dudv->map,
                                  dudv->map->has_luminance ? "x8l8v8u8" : "v8u8", error) &&
           map_write(folder, dudv->picture, "env2d", 1, &maps->env2d, error);
}

bool kit_maps_write(KitFolder *folder, const Frame *frame, KitMaps *maps, Error *error)
{
    *maps = (KitMaps){0};
    bool ok = cube_write(folder, frame->environment, error);
    for (int i = 0; ok && i < frame->mesh->part_count; i++)
        ok = list_add(folder, &maps->normals, frame->parts[i].normal_map, "normal", error) &&
             list_add(folder, &maps->colors, frame->parts[i].color_map, "color", error);
    return ok &&
           (frame->technique != TECHNIQUE_DUDV || dudv_write(folder, &frame->dudv, maps, error));
}

void kit_maps_free(KitMaps *maps)
{
    free(maps->normals.items);
    free(maps->colors.items);
    *maps = (KitMaps){0};
}
