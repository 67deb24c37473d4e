#include "kit/kit_maps.h"

#include "texture/panorama.h"

const char *const kit_face_names[CUBE_FACES] = {
    "environment_px.png", "environment_nx.png", "environment_py.png",
    "environment_ny.png", "environment_pz.png", "environment_nz.png",
};

static const char *const kind_names[KIT_KINDS] = {[KIT_NORMAL] = "normal",
                                                  [KIT_COLOR] = "color",
                                                  [KIT_GLOSS] = "gloss",
                                                  [KIT_DUDV] = "dudv",
                                                  [KIT_ENV2D] = "env2d"};

/* The item for a texture that is in the mesh's own array; NULL for any other texture. */
static KitMap *own_map(const KitMaps *maps, const Texture *texture)
{
    const uintptr_t index =
        ((uintptr_t)texture - (uintptr_t)maps->mesh->textures) / sizeof *texture;
    return index < (uintptr_t)maps->mesh->texture_count ? &maps->items[KIT_KINDS + index] : NULL;
}

const KitMap *kit_map_find(const KitMaps *maps, const Texture *texture)
{
    for (KitKind kind = 0; texture && kind < KIT_KINDS; kind++)
        if (maps->items[kind].texture == texture)
            return &maps->items[kind];
    return texture ? own_map(maps, texture) : NULL;
}

/* Writes a texture, unless it has been written. The first of a kind is "normal", the second
 * "normal2". */
static bool map_add(KitFolder *folder, KitMaps *maps, KitKind kind, const Texture *texture,
                    Error *error)
{
    KitMap *map = own_map(maps, texture);
    if (!map)
        map = &maps->items[kind];
    if (!texture || map->texture)
        return true;
    map->texture = texture;
    const int number = ++maps->counts[kind];
    snprintf(map->png, sizeof map->png, "%s%.0d.png", kind_names[kind], number > 1 ? number : 0);
    snprintf(map->dds, sizeof map->dds, "%s%.0d.dds", kind_names[kind], number > 1 ? number : 0);
    return kit_folder_add_texture(folder, map->png, texture, NULL, error) &&
           kit_folder_add_texture(folder, map->dds, texture, "rgba8", error);
}

/* From the largest level that gives at most 8192 x 4096 texels. */
static bool panorama_write(KitFolder *folder, const Texture *cube, Error *error)
{
    Texture smaller = *cube;
    for (int level = 1; level < cube->levels && smaller.images[0][0].width > 2048; level++)
        for (int face = 0; face < CUBE_FACES; face++)
            smaller.images[face][0] = cube->images[face][level];
    Image image;
    if (!panorama_from_cube(&smaller, &image, error))
        return false;
    Texture panorama = texture_of_image(image);
    const bool ok = kit_folder_add_texture(folder, KIT_PANORAMA, &panorama, NULL, error);
    texture_free(&panorama);
    return ok;
}

static bool cube_write(KitFolder *folder, const Texture *cube, Error *error)
{
    bool ok = kit_folder_add_texture(folder, KIT_CUBE_DDS, cube, "rgba8", error) &&
              panorama_write(folder, cube, error);
    for (int face = 0; ok && face < CUBE_FACES; face++) {
        const Texture borrowed = texture_of_image(cube->images[face][0]);
        ok = kit_folder_add_texture(folder, kit_face_names[face], &borrowed, NULL, error);
    }
    return ok;
}

static bool dudv_write(KitFolder *folder, const Dudv *dudv, KitMaps *maps, Error *error)
{
    return map_add(folder, maps, KIT_DUDV, dudv->map, error) &&
           kit_folder_add_texture(folder, KIT_SIGNED_DUDV, dudv->map,
                                  dudv->map->has_luminance ? "x8l8v8u8" : "v8u8", error) &&
           map_add(folder, maps, KIT_ENV2D, dudv->picture, error);
}

bool kit_maps_write(KitFolder *folder, const Frame *frame, KitMaps *maps, Error *error)
{
    const size_t count = KIT_KINDS + (size_t)frame->mesh->texture_count;
    *maps = (KitMaps){.mesh = frame->mesh, .items = memory_zeroed(count, sizeof(KitMap), error)};
    bool ok = maps->items && cube_write(folder, frame->environment, error);
    for (int i = 0; ok && i < frame->mesh->part_count; i++)
        ok = map_add(folder, maps, KIT_NORMAL, frame->parts[i].normal_map, error) &&
             map_add(folder, maps, KIT_COLOR, frame->parts[i].color_map, error);
    return ok && map_add(folder, maps, KIT_GLOSS, frame->gloss, error) &&
           (frame->technique != TECHNIQUE_DUDV || dudv_write(folder, &frame->dudv, maps, error));
}
