/* What a mesh file holds, in our own types. */
#ifndef EMBM_FILES_MESH_IMPORT_H
#define EMBM_FILES_MESH_IMPORT_H

#include "files/mesh/check.h"
#include "files/mesh/piece.h"
#include "files/source.h"

#define MESH_NO_TRIANGLES "holds no triangles; points and lines are not drawn"

/* A picture that a material names. */
typedef struct {
    const char *name;   /* as the file spells it; NULL if there is no such map */
    bool maybe_heights; /* a "bump" map, which tools fill with heights or with normals */
    int uv_set;
    mat3s uv_transform;
    const uint8_t *data; /* the picture, if it is embedded: */
    unsigned number;     /* which of the file's it is; */
    size_t size;         /* either an image file of this length and extension, */
    char extension[16];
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

    /* All the memory that those are and point into. */
    void **blocks;
    size_t block_count;
} Import;

/* Takes a block over and returns it. Fails, and frees it, if it is NULL or the memory is full. */
void *import_keep(Import *import, void *block, Error *error);

/* Like memory_alloc(), for a block that the import owns. */
void *import_alloc(Import *import, size_t count, size_t size, Error *error);

/* That many materials without maps. */
bool import_alloc_materials(Import *import, size_t count, Error *error);

void import_free(Import *import);

/* The map whose uvs and transform a piece with this material gets. */
static inline const MapSource *material_leading_map(const MaterialMaps *maps)
{
    return maps->normal.name ? &maps->normal : &maps->color;
}

static inline mat3s material_uv_transform(const MaterialMaps *maps)
{
    const MapSource *map = material_leading_map(maps);
    return map->name ? map->uv_transform : glms_mat3_identity();
}

/* The readers. The caller frees the import even after a failure, and puts the file's name before
 * the error. An OBJ in memory has no materials. */
bool obj_read(const Source *source, Import *import, Error *error);

#ifdef HAVE_ASSIMP
bool assimp_read(const char *path, Extent extent, Import *import, Error *error);
#else
static inline bool assimp_read(const char *path, Extent extent, Import *import, Error *error)
{
    (void)path, (void)extent, (void)import;
    return FAIL(error, "this build reads only OBJ meshes; install libassimp-dev and build again");
}
#endif

#endif
