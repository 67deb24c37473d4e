/* Assimp can crash or spin on a damaged file, so it runs in a child process under limits of time
 * and memory. The child is given only a path. It writes, in this order:
 *
 * 1. The path of each other file that Assimp opens, and of each texture. A NUL ends each path, and
 *    an empty path ends the list.
 * 2. An Error. If its message is not empty, nothing follows.
 * 3. A SentScene.
 * 4. For each embedded picture, its size as a uint64_t and then an image file.
 * 5. For each material, a SentMaterial.
 * 6. For each piece, a SentPiece, its transforms, its indices and each attribute that it has. */
#ifndef EMBM_FILES_MESH_ASSIMP_H
#define EMBM_FILES_MESH_ASSIMP_H

#include <assimp/scene.h>

#include "files/mesh/import.h"

typedef struct {
    uint32_t pictures, materials, pieces;
    Conventions file;
} SentScene;

typedef struct {
    char name[1024];  /* empty if there is no such map */
    uint32_t picture; /* counted from 1; 0 if the map is not embedded */
    uint32_t maybe_heights, uv_set, wrap[2];
    float strength;
    mat3s transform;
} SentMap;

typedef struct {
    SentMap color, normal;
    vec3s tint;
    uint32_t single_sided;
} SentMaterial;

typedef struct {
    uint32_t vertex_count, index_count, copies, material;
    uint32_t strides[ATTRIBUTES]; /* 0 for an attribute that is not sent */
} SentPiece;

/* The child's two steps. Neither frees its memory. */
const struct aiScene *assimp_parse(const char *path, FILE *stream, Error *error);
bool assimp_send(const struct aiScene *scene, const char *path, FILE *stream, Error *error);

#endif
