/* The mesh and the textures that settings call for, loaded and ready to draw. */
#ifndef EMBM_FILES_SCENE_SCENE_H
#define EMBM_FILES_SCENE_SCENE_H

#include "files/input.h"
#include "files/mesh/load.h"
#include "files/scene/maps.h"

/* What a map or the mesh was last made from. It is made again when any of this changes. */
typedef struct {
    bool tried;
    char *path;
    Recipe recipe;
    Watch files;
    Error failure; /* empty if the last attempt succeeded */
} Origin;

/* All zeros is an empty scene. */
typedef struct {
    Mesh mesh;
    MeshParams mesh_params;  /* of the last attempt to load the mesh */
    Texture maps[MAP_COUNT]; /* empty where the settings need none */
    Part *parts;             /* the mesh's, with the maps that they are drawn with */
    Texture *
        level_maps; /* for the lod view: one for the scene's map, then one for each of the mesh's */
    int level_map_count;
    NormalSource normal_source; /* see scene_suit_renderer() */
    Texture light; /* the environment before its exposure; kept once the exposure has changed */
    Origin mesh_origin, map_origins[MAP_COUNT];
} Scene;

/* Makes whatever has changed since the last call, in the settings or on disk. What fails stays as
 * it was, so a scene that was once whole can always be drawn. Each call reports the failure, but
 * tries again only after another change. The settings' size must be complete. */
bool scene_update(Scene *scene, const Settings *settings, Error *error);

/* The same for one map alone. The maps that it is made from must be up to date. */
bool scene_update_map(Scene *scene, Map map, const Settings *settings, Error *error);

/* Call this before drawing. A GL driver keeps its own copy of each map, so with `only_gl` the scene
 * gives up the first level of a large normal map, which it can make again from the heights. */
bool scene_suit_renderer(Scene *scene, bool only_gl, Error *error);

bool scene_files_changed(const Scene *scene);

/* The frame with one sample at each pixel's centre. It points into the scene. */
Frame scene_frame(const Scene *scene, const Settings *settings);

void scene_free(Scene *scene);

#endif
