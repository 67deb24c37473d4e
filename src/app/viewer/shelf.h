/* A shelf is a list of maps that the window cycles through with one key. */
#ifndef EMBM_APP_VIEWER_SHELF_H
#define EMBM_APP_VIEWER_SHELF_H

#include "scene/settings.h"

typedef enum { SHELF_BUMPS, SHELF_COLORS, SHELF_ROOMS, SHELF_COUNT } ShelfKind;

typedef struct {
    const char *path; /* NULL: whatever a scene has when none is named */
    bool is_normal_map;
} ShelfItem;

/* The user's own files, and then what is built in. */
typedef struct {
    ShelfItem items[2 * PATH_LIST_LIMIT];
    int count, own_count, picked;
} Shelf;

void shelves_fill(Shelf shelves[SHELF_COUNT], const Settings *settings);

/* Leaves only the picked items in the settings' lists. */
void shelves_apply(const Shelf shelves[SHELF_COUNT], Settings *settings);

#endif
