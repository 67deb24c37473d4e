/* The finished picture of a scene, as a file gets it. */
#ifndef EMBM_APP_PICTURE_H
#define EMBM_APP_PICTURE_H

#include "files/scene/scene.h"
#include "render/renderer.h"

/* A new image of SAMPLE_U8 with all the settings' samples, and the lod view's legend. It is RGB, or
 * RGBA if the background is transparent. */
bool picture_of_scene(Renderer *renderer, const Scene *scene, const Settings *settings,
                      Image *picture, Error *error);

#endif
