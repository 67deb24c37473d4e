/* A kit's textures, exactly as the shaders sample them. */
#ifndef EMBM_KIT_KIT_MAPS_H
#define EMBM_KIT_KIT_MAPS_H

#include "kit/kit_folder.h"
#include "scene/frame.h"

enum { KIT_NAME_SIZE = 32 };

/* A flat texture's two files: the first level, and all the levels. */
typedef struct {
    const Texture *texture;
    char png[KIT_NAME_SIZE], dds[KIT_NAME_SIZE];
} KitMap;

/* A list of different textures of one kind. */
typedef struct {
    KitMap *items;
    int count;
} KitMapList;

typedef struct {
    KitMapList normals, colors;
    KitMap dudv, env2d; /* without a texture unless the technique is dudv */
} KitMaps;

#define KIT_CUBE_DDS "environment.dds"
#define KIT_SIGNED_DUDV "dudv_signed.dds"
extern const char *const kit_face_names[CUBE_FACES];

/* Names the frame's textures and writes them. The caller frees `maps` even after a failure. */
bool kit_maps_write(KitFolder *folder, const Frame *frame, KitMaps *maps, Error *error);

/* NULL if the texture is. */
const KitMap *kit_map_find(const KitMapList *list, const Texture *texture);

void kit_maps_free(KitMaps *maps);

#endif
