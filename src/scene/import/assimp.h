/* What Assimp finds in a mesh file, in our own types. */
#ifndef EMBM_SCENE_IMPORT_ASSIMP_H
#define EMBM_SCENE_IMPORT_ASSIMP_H

#include "base/text.h"
#include "scene/import/piece.h"

/* A picture that a material names. */
typedef struct {
    const char *name;   /* as the file spells it; NULL if there is no such map */
    bool maybe_heights; /* a "bump" map, which tools fill with heights or with normals */
    int uv_set;
    mat3s uv_transform;
    const uint8_t *data; /* the picture, if it is embedded: */
    size_t size;         /* either an image file of this length and extension, */
    const char *extension;
    unsigned width, height; /* or, if the size is 0, rows of BGRA bytes */
} MapSource;

typedef struct {
    MapSource color, normal;
} MaterialMaps;

/* All zeros is empty. */
typedef struct {
    Piece *pieces; /* at least one, each with a triangle, and as yet without maps */
    size_t piece_count;
    MaterialMaps *materials;
    int material_count;
    bool is_gltf;

    /* What those point into. */
    const struct aiScene *scene;
    uint32_t *indices;
    TextList names;
} Import;

#ifdef HAVE_ASSIMP

/* The caller frees the import even after a failure. The error begins with the path. */
bool import_read(const char *path, Import *import, Error *error);
void import_free(Import *import);

#else

static inline bool import_read(const char *path, Import *import, Error *error)
{
    (void)import;
    return FAIL(error, "%s: this build cannot read meshes; install libassimp-dev and build again",
                path);
}

static inline void import_free(Import *import)
{
    (void)import;
}

#endif

#endif
