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
#define KIT_OPTIONS "scene.options"
#define KIT_GLTF "mesh.gltf"
#define KIT_SCENE_GLTF "scene.gltf"
#define KIT_BUFFER "mesh.bin"
#define KIT_OBJ "mesh.obj"
#define KIT_MTL "mesh.mtl"

typedef struct {
    const Settings *settings;
    Frame frame; /* of the shaded view */

    /* Writes settings as an option file. The option tables are the caller's. */
    void (*options_write)(FILE *stream, const Settings *settings);
} Kit;

/* Whether any part needs more than the reference shaders. Then the general pair draws them all. */
static inline bool kit_is_general(const Frame *frame)
{
    unsigned extras = 0;
    for (int i = 0; i < frame->mesh->part_count; i++)
        extras |= variant_extras(frame, &frame->parts[i]);
    return extras != 0;
}

/* A stage as a port sees it: `to_map` starts from coordinates whose v runs down, and the mesh's are
 * those of the kit's buffer, which have the bump map's tiling in them. */
static inline Stage kit_stage(const Frame *frame, const Part *part, StageName name)
{
    Stage stage = frame_stage(frame, part, name);
    const bool on_mesh = stage.coords == COORDS_UV || stage.coords == COORDS_UV2;
    stage.to_map = buffer_to_map(stage.to_map, on_mesh ? frame->bump_tiles : (vec2s){{1, 1}});
    return stage;
}

Staging kit_staging(const Kit *kit);

bool kit_readme_write(KitFolder *folder, const Frame *frame, Error *error);

/* Adds everything but the pictures, which the caller has added already. */
bool kit_write(KitFolder *folder, const Kit *kit, Error *error);

#endif
