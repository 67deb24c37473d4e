/* The mesh and the textures that settings call for, loaded and ready to draw. */
#ifndef EMBM_SCENE_SCENE_H
#define EMBM_SCENE_SCENE_H

#include "base/input.h"
#include "scene/settings.h"

/* In the order in which they are made: each may be made from those before it. */
typedef enum {
    MAP_HEIGHTS, /* as stored in their file; the only one that is not ready to draw */
    MAP_NORMALS,
    MAP_COLOR,
    MAP_ENVIRONMENT,
    MAP_DUDV,
    MAP_ENV2D,
    MAP_COUNT,
} Map;

/* What something was made from. It is made again when either changes. */
typedef struct {
    char *recipe;
    Watch files;
    Error failure; /* empty if the last attempt succeeded */
} Origin;

/* All zeros is an empty scene. */
typedef struct {
    Mesh mesh;
    MeshParams mesh_params;  /* of the last attempt to load it */
    Texture maps[MAP_COUNT]; /* empty where the settings need none */
    Part *parts;             /* the mesh's, with the maps that they are drawn with */
    Texture *level_maps;     /* for the lod view: one for each of the mesh's textures, and one */
    int level_map_count;
    Origin mesh_origin, map_origins[MAP_COUNT], level_maps_origin;
} Scene;

/* Makes whatever has changed since the last call, in the settings or on disk. What fails stays as
 * it was, so a scene that was once whole can always be drawn. Each call reports the failure, but
 * tries again only after another change. */
bool scene_update(Scene *scene, const Settings *settings, Error *error);

/* The same for one map alone. Those that it is made from must be up to date. */
bool scene_update_map(Scene *scene, Map map, const Settings *settings, Error *error);

bool scene_files_changed(const Scene *scene);

/* The frame with one sample at each pixel's centre. It points into the scene. */
Frame scene_frame(const Scene *scene, const Settings *settings);

void scene_free(Scene *scene);

#endif
