/* The room as the camera sees it, for technique dudv to read at a pixel's place on the screen. */
#ifndef EMBM_SCENE_BACKDROP_H
#define EMBM_SCENE_BACKDROP_H

#include <cglm/types-struct.h>

#include "texture/texture.h"

/* A texture that is ready to draw. `screen_to_cube` is as camera_screen_to_cube() gives it. */
bool backdrop_make(const Texture *cube, mat3s screen_to_cube, const int size[2], Texture *picture,
                   Error *error);

#endif
