/* How each of a scene's maps is read from a file, or made from another map. */
#ifndef EMBM_FILES_SCENE_MAPS_H
#define EMBM_FILES_SCENE_MAPS_H

#include "scene/compose.h"

/* All that one map is made from, apart from the name of its file. Members that the map does not
 * depend on are zero, so that changing those settings does not make the map again. */
typedef struct {
    uint64_t source; /* the serial of the map that it is derived from; 0 if it is not */
    ReadParams read;
    NormalParams bump;
    Exposure exposure;
    DudvEncoding encoding;
    mat3s to_cube; /* from the derived picture's directions to the cube map's */
    int size[2];   /* of the backdrop for --env-coords screen; 0 for a sphere map */
} Recipe;

/* The file or built-in name that a map comes from, or NULL. */
const char *map_path(Map map, const Settings *settings, const Mesh *mesh);

void map_recipe(Map map, const char *path, const Settings *settings, const Texture maps[MAP_COUNT],
                Recipe *recipe);

/* A file or a built-in map as it is stored, not yet ready to draw. */
bool map_read(Map map, const char *path, const ReadParams *params, Texture *texture, Error *error);

/* Leaves the texture empty if there is neither a path nor a source. The caller frees the texture
 * even after a failure. */
bool map_make(Map map, const char *path, const Recipe *recipe, const Texture maps[MAP_COUNT],
              Texture *texture, Error *error);

#endif
