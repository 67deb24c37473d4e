/* What the mesh tests share. */
#ifndef EMBM_TESTS_MESHES_H
#define EMBM_TESTS_MESHES_H

#include <cglm/struct.h>

#include "files/mesh/load.h"
#include "kit/mesh_export.h"
#include "support.h"

/* Skips the test in a build without Assimp. */
void needs_assimp(void);

/* Checks every promise of mesh.h. */
void assert_mesh_sound(const Mesh *mesh, const char *name);

/* Loads a sound mesh, from a file or from the text of a new one in the scratch folder. */
Mesh mesh_from_file(const char *path);
Mesh mesh_from_text(const char *name, const char *text);

/* Requires a refusal whose message begins with the path and holds `words`. */
void assert_mesh_refused(const char *path, const char *words);

/* Writes scratch files `stem`.gltf and .bin, or .obj and .mtl, and returns the first one's path. */
const char *mesh_saved(const MeshExport *source, const char *stem, bool gltf);

static inline const Vertex *vertex_at(const Mesh *mesh, uint32_t corner)
{
    return &mesh->vertices[mesh->indices[corner]];
}

static inline vec3s bitangent_of(const Vertex *vertex)
{
    return glms_vec3_scale(glms_vec3_cross(vertex->normal, vertex->tangent), vertex->handedness);
}

/* A triangle's own geometry, by finite differences. */
typedef struct {
    vec3s normal, along_u, along_v; /* the last two are dP/du and dP/dv */
    float area;
} Differences;

Differences differences_at(const Mesh *mesh, uint32_t first_corner);

#define assert_near(a, b, tolerance)                                                               \
    assert_that(glms_vec3_distance(a, b) <= (tolerance), "(%g, %g, %g) is not (%g, %g, %g)",       \
                (a).x, (a).y, (a).z, (b).x, (b).y, (b).z)

#endif
