#include "app/viewer/shelf.h"

static void shelf_add(Shelf *shelf, const char *path, bool is_normal_map)
{
    shelf->items[shelf->count++] = (ShelfItem){path, is_normal_map};
}

static void shelf_add_own(Shelf *shelf, const PathList *list, bool are_normal_maps)
{
    for (int i = 0; i < list->count; i++)
        shelf_add(shelf, list->items[i], are_normal_maps);
    shelf->own_count = shelf->count;
}

/* Leaves out a built-in map that the user has named, which is on the shelf already. */
static void shelf_add_built_in(Shelf *shelf, const char *const *names)
{
    for (; *names; names++)
        if (shelf->own_count == 0 || !text_same(shelf->items[0].path, *names))
            shelf_add(shelf, *names, false);
}

void shelves_fill(Shelf shelves[SHELF_COUNT], const Settings *settings)
{
    for (int i = 0; i < SHELF_COUNT; i++)
        shelves[i] = (Shelf){0};
    Shelf *bumps = &shelves[SHELF_BUMPS], *colors = &shelves[SHELF_COLORS];
    shelf_add_own(bumps, &settings->heights, false);
    shelf_add_own(bumps, &settings->normals, true);
    shelf_add_own(colors, &settings->colors, false);
    shelf_add_own(&shelves[SHELF_ROOMS], &settings->environments, false);

    /* Those who bring several files want to cycle through just those. */
    if (bumps->own_count < 2) {
        if (bumps->own_count == 0 && settings->mesh)
            shelf_add(bumps, NULL, false);
        shelf_add_built_in(bumps, height_names);
    }
    if (colors->own_count < 2)
        shelf_add(colors, NULL, false);
    if (colors->own_count == 0)
        shelf_add(colors, color_names[0], false);
    if (shelves[SHELF_ROOMS].own_count < 2)
        shelf_add_built_in(&shelves[SHELF_ROOMS], environment_names);
}

static PathList list_of(const Shelf *shelf, bool normal_maps)
{
    const ShelfItem item = shelf->items[shelf->picked];
    return (PathList){{item.path}, item.path && item.is_normal_map == normal_maps};
}

void shelves_apply(const Shelf shelves[SHELF_COUNT], Settings *settings)
{
    settings->heights = list_of(&shelves[SHELF_BUMPS], false);
    settings->normals = list_of(&shelves[SHELF_BUMPS], true);
    settings->colors = list_of(&shelves[SHELF_COLORS], false);
    settings->environments = list_of(&shelves[SHELF_ROOMS], false);
}
