/* A kit: all that is needed to draw one scene in another engine. */
#ifndef EMBM_KIT_KIT_H
#define EMBM_KIT_KIT_H

#include "kit/kit_maps.h"
#include "kit/mesh_export.h"
#include "render/variant.h"
#include "scene/settings.h"
#include "scene/stage.h"

#define KIT_EXPECTED "expected.png"
#define KIT_VIEW_PATTERN "view_%s.png" /* for each of view_names[] from KIT_FIRST_VIEW on */
#define KIT_FIRST_VIEW VIEW_COLOR
_Static_assert(VIEW_SHADED == 0 && KIT_FIRST_VIEW == 1, "only the shaded view comes earlier");
#define KIT_GLTF "mesh.gltf"
#define KIT_SCENE_GLTF "scene.gltf"
#define KIT_BUFFER "mesh.bin"
#define KIT_OBJ "mesh.obj"
#define KIT_MTL "mesh.mtl"

typedef struct {
    const Settings *settings;
    Frame frame; /* of the shaded view */

    /* Writes settings as an option file. It is the caller who has the option tables. */
    void (*options_write)(FILE *stream, const Settings *settings);
} Kit;

/* Adds everything but the pictures, which the caller has added already. */
bool kit_write(KitFolder *folder, const Kit *kit, Error *error);

/* The rest is for the files of this folder. */

/* A stage as a port sees it. Its `to_map` takes coordinates whose v runs down. On the mesh, those
 * are the uvs of KIT_BUFFER, which already include the bump map's tiling. */
Stage kit_stage(const Frame *frame, const Part *part, StageName name);

Staging kit_staging(const Kit *kit);

bool kit_readme_write(KitFolder *folder, const Frame *frame, Error *error);

/* Writes KIT_MANIFEST. That lists the kit's files, so it must come last. */
bool kit_json_write(KitFolder *folder, const Kit *kit, const KitMaps *maps, Error *error);

#endif
