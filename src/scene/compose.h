/* From settings, a mesh and maps in memory to a Frame. */
#ifndef EMBM_SCENE_COMPOSE_H
#define EMBM_SCENE_COMPOSE_H

#include "scene/settings.h"

/* A scene's maps, in the order in which they are made: each may be made from those before it. */
typedef enum {
    MAP_HEIGHTS, /* the only map that renderers never get: see heights_prepare() */
    MAP_NORMALS,
    MAP_COLOR,
    MAP_GLOSS,
    MAP_ENVIRONMENT,
    MAP_DUDV,
    MAP_ENV2D,
    MAP_COUNT,
} Map;

/* One of a mesh's parts as it is drawn: the maps that the user named take the place of its own. */
Part part_compose(const Part *own, const Settings *settings, const Texture maps[MAP_COUNT]);

/* The frame with one sample at each pixel's centre. The frame points into `mesh`, `parts` and
 * `maps`, but not into the settings. A map that the settings do not need is empty. */
Frame frame_compose(const Settings *given, const Mesh *mesh, const Part *parts,
                    const Texture maps[MAP_COUNT]);

#endif
