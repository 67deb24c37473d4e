/* The mesh and the textures that settings call for, loaded and ready to draw. */
#ifndef EMBM_FILES_SCENE_SCENE_H
#define EMBM_FILES_SCENE_SCENE_H

#include "files/input.h"
#include "files/mesh/load.h"
#include "files/scene/maps.h"

/* What a map or the mesh was last made from. A change in any member has it made again. */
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
    /* The lod view's stand-ins: one for the scene's map, then one for each of the mesh's maps. */
    Texture *level_maps;
    int level_map_count;
    NormalSource normal_source; /* see scene_suit_renderer() */
    Texture unexposed; /* the environment as it was read; kept once the exposure has changed */
    Origin mesh_origin, map_origins[MAP_COUNT];
} Scene;

/* Loads or makes again each map, and the mesh, whose settings or files have changed. One that fails
 * keeps its old contents, so a scene that was once complete can always be drawn. Each call reports
 * the failure, but tries again only after another change. The settings' size must be complete. */
bool scene_update(Scene *scene, const Settings *settings, Error *error);

/* Like scene_update(), for one map. The maps that it is derived from must be up to date. */
bool scene_update_map(Scene *scene, Map map, const Settings *settings, Error *error);

/* Call this before drawing. A GL driver keeps its own copy of each map, so with `only_gl` the scene
 * gives up the first level of a large normal map, which can be made again from the heights. */
bool scene_suit_renderer(Scene *scene, bool only_gl, Error *error);

bool scene_files_changed(const Scene *scene);

/* The frame with one sample at each pixel's centre. The frame points into the scene. */
Frame scene_frame(const Scene *scene, const Settings *settings);

void scene_free(Scene *scene);

#endif
