/* A kit: all that is needed to draw one scene in another engine. */
#ifndef EMBM_KIT_KIT_H
#define EMBM_KIT_KIT_H

#include "kit/kit_maps.h"
#include "scene/settings.h"

#define KIT_EXPECTED "expected.png"
#define KIT_VIEW_PATTERN "view_%s.png" /* for each of view_names[] from KIT_FIRST_VIEW on */
#define KIT_FIRST_VIEW VIEW_COLOR
#define KIT_OPTIONS "scene.options"
#define KIT_GLTF "mesh.gltf"
#define KIT_BUFFER "mesh.bin"
#define KIT_OBJ "mesh.obj"

typedef struct {
    const Settings *settings;
    Frame frame; /* of the shaded view */

    /* Writes settings as an option file. The option tables are the caller's. */
    void (*options_write)(FILE *stream, const Settings *settings);
} Kit;

static inline const char *kit_fragment_shader(Technique technique)
{
    return technique == TECHNIQUE_DUDV ? "dudv.frag" : "embm.frag";
}

/* Adds everything but the pictures, which the caller has added already. */
bool kit_write(KitFolder *folder, const Kit *kit, Error *error);

#endif
