/* A kit's textures, exactly as the shaders sample them. */
#ifndef EMBM_KIT_KIT_MAPS_H
#define EMBM_KIT_KIT_MAPS_H

#include "kit/kit_folder.h"
#include "scene/frame.h"

/* A flat texture's two files: the first level, and all the levels. */
typedef struct {
    const Texture *texture;
    char png[KIT_NAME_SIZE], dds[KIT_NAME_SIZE];
} KitMap;

/* The scene can have one map of each kind, and the mesh any number of its own. */
typedef enum { KIT_NORMAL, KIT_COLOR, KIT_GLOSS, KIT_DUDV, KIT_ENV2D, KIT_KINDS } KitKind;

typedef struct {
    const Mesh *mesh;
    KitMap *items; /* the scene's maps by their kind, and then one for each of mesh->textures */
    int counts[KIT_KINDS];
} KitMaps;

#define KIT_PANORAMA "panorama.png"
#define KIT_CUBE_DDS "environment.dds"
#define KIT_SIGNED_DUDV "dudv_signed.dds"
extern const char *const kit_face_names[CUBE_FACES];

/* Names the frame's textures and writes them. The caller frees maps->items even after a failure. */
bool kit_maps_write(KitFolder *folder, const Frame *frame, KitMaps *maps, Error *error);

/* Returns NULL if `texture` is NULL. */
const KitMap *kit_map_find(const KitMaps *maps, const Texture *texture);

#endif
