/* How each of a scene's maps is made. */
#ifndef EMBM_SCENE_MAPS_H
#define EMBM_SCENE_MAPS_H

#include "scene/scene.h"

/* A new string that differs whenever the map would. */
char *map_recipe(Map map, const Scene *scene, const Settings *settings, Error *error);

/* Leaves the texture empty if the settings need none. The caller frees it even after a failure. */
bool map_make(Map map, const Scene *scene, const Settings *settings, Texture *texture,
              Error *error);

#endif
