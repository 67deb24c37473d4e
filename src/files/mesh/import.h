/* What a mesh file holds, in the form that every reader gives it. */
#ifndef EMBM_FILES_MESH_IMPORT_H
#define EMBM_FILES_MESH_IMPORT_H

#include "files/mesh/load.h"
#include "files/mesh/paths.h"
#include "files/source.h"
#include "mesh/draft.h"

#define MESH_NO_TRIANGLES "holds no triangles; points and lines are not drawn"
#define MESH_CUT_OFF "is cut off, or its header promises more than the file holds"

enum { UV_SETS = 4 };

/* A picture that a material names, and how it lies on the surface. */
typedef struct {
    const char *name;   /* as the file spells it; NULL if there is no such map */
    bool maybe_heights; /* a "bump" map, which tools fill with heights or with normals */
    float strength;     /* multiplies NormalParams.scale */
    int uv_set;
    mat3s transform; /* of (u, v, 1), with v up */
    Wrap wrap[2];
    Bytes embedded;         /* an image file inside the mesh's file, if there is one */
    const Texture *texture; /* once it is loaded */
} MapSource;

typedef struct {
    MapSource color, normal;
    vec3s tint;
    bool single_sided; /* the file asks that its back faces are not drawn */
} MeshMaterial;

/* Each vertex has 3 floats for its position, normal and colour, 4 for its tangent with the
 * handedness, and 2 for each set of uvs. */
enum { AT_POSITION, AT_NORMAL, AT_TANGENT, AT_COLOR, AT_UV, ATTRIBUTES = AT_UV + UV_SETS };

typedef struct {
    const float *values; /* NULL if the piece lacks the attribute */
    size_t stride;       /* in floats */
} Attribute;

/* Triangles with one material, and a transform for each of their copies (instances). The indices
 * are in range. Any float may be NaN or infinite. */
typedef struct {
    Attribute attributes[ATTRIBUTES];
    const uint32_t *indices;
    const mat4s *transforms;
    uint32_t vertex_count, index_count, copies;
    const MeshMaterial *material;
} Piece;

/* What holds for the whole file. */
typedef struct {
    bool v_down;        /* the vertices' v runs down the picture */
    bool linear_colors; /* tints and vertex colours are linear light, not display values */
    bool flat;          /* a piece without normals is faceted, not smooth */
    bool uris;          /* the names of other files are URIs */
    char omitted[400];  /* a list of what changes the look and is not drawn */
} Conventions;

/* All zeros is empty. */
typedef struct {
    Piece *pieces; /* each has at least one triangle and one copy */
    size_t piece_count;
    MeshMaterial *materials;
    size_t material_count;
    Conventions file;
    char warning[200]; /* for a notice */
    bool needs_assimp; /* set by a reader that fails because only Assimp reads this variant */
    TextList blocks;   /* owns all the memory that the members above point into */
} Import;

/* Takes over a block and returns it. Returns NULL if `block` is NULL, or else frees the block and
 * returns NULL if memory runs out. */
void *import_keep(Import *import, void *block, Error *error);

/* Like memory_alloc() and memory_zeroed(), for a block that the import owns. */
void *import_alloc(Import *import, uint64_t count, size_t size, Error *error);
void *import_zeroed(Import *import, uint64_t count, size_t size, Error *error);

/* Makes `count` white materials without maps. */
bool import_alloc_materials(Import *import, size_t count, Error *error);

/* Adds to the list of what is not drawn, unless it is there already. */
void import_omit(Import *import, const char *what);

void import_free(Import *import);

/* Both counts include each instance. */
bool import_check_limits(uint64_t triangles, uint64_t objects, Error *error);

/* Refuses a text file whose first two bytes mark it as UTF-16. */
bool import_check_encoding(const char *head, Error *error);

/* Loads the maps that the pieces use into mesh->textures. A map that is missing or unreadable gets
 * a notice, and is left out. `path` is the mesh's. */
bool import_load_maps(Import *import, const char *path, const MeshParams *params, Mesh *mesh,
                      Error *error);

/* Joins the pieces into an empty draft. Pieces that look alike make one part, and equal vertices
 * become one. A triangle is left out if two of its corners coincide or one is not finite. */
bool import_weld(const Import *import, Draft *draft, Error *error);

/* The readers. The caller frees the import even after a failure, and puts the file's name before
 * the error. A source in memory can name no other file. */
bool obj_read(const Source *source, Import *import, Error *error);
bool gltf_read(const Source *source, Import *import, Error *error);
bool assimp_read(const char *path, Import *import, Error *error);

extern const mat4s transform_identity;

static inline const float *attribute_at(Attribute attribute, size_t vertex)
{
    return attribute.values + attribute.stride * vertex;
}

static inline vec3s attribute_vec3(Attribute attribute, size_t vertex)
{
    const float *values = attribute_at(attribute, vertex);
    return (vec3s){{values[0], values[1], values[2]}};
}

/* glTF's KHR_texture_transform, which works on uvs whose v runs down, as a MapSource.transform. */
mat3s uv_transform_of_gltf(vec2s offset, float rotation, vec2s scale);

#endif
