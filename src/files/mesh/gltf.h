/* What the parts of the glTF 2.0 reader share. Its entry is gltf_read() in import.h.
 *
 * Jansson's getters accept NULL and values of the wrong type, so optional members need no check. */
#ifndef EMBM_FILES_MESH_GLTF_H
#define EMBM_FILES_MESH_GLTF_H

#include <jansson.h>

#include "files/mesh/import.h"

/* An accessor's componentType. */
enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* An accessor as floats or, if it is a SCALAR, as 32-bit indices. */
typedef struct {
    const void *values; /* NULL until it is read */
    size_t stride;      /* in floats */
    uint32_t count, width;
} Accessor;

typedef struct {
    const Source *source;
    Import *import;
    Error *error;
    json_t *root;
    Bytes text;                         /* the JSON as it stands in the file */
    uint64_t binary_start, binary_size; /* of a GLB's binary chunk */
    uint64_t bytes_read, spent;         /* see gltf_spend() */

    /* Each array is parallel to a list in the file. An entry is filled on its first use. */
    Bytes *buffers, *views, *images;
    Accessor *accessors;
    bool *materials_read;
    mat4s *worlds; /* each node's transform into the scene; filled before any mesh is read */
} Gltf;

#define GLTF_DAMAGED(gltf, ...) FAIL((gltf)->error, "is damaged: " __VA_ARGS__)

static inline json_t *member(const json_t *object, const char *key)
{
    return json_object_get(object, key);
}

static inline json_t *extension_of(const json_t *object, const char *name)
{
    return member(member(object, "extensions"), name);
}

static inline bool text_is(const json_t *value, const char *text)
{
    return json_is_string(value) && text_same(json_string_value(value), text);
}

/* An index, count or length: 0 if it is absent, and UINT32_MAX, which is too large for any use, if
 * it is not valid. It fits a 32-bit size_t, and sums of such numbers do not overflow. */
static inline uint64_t integer_of(const json_t *value)
{
    const double number = json_is_number(value) ? json_number_value(value) : value ? -1 : 0;
    return number >= 0 && number < UINT32_MAX && number == floor(number) ? (uint64_t)number
                                                                         : UINT32_MAX;
}

static inline float float_of(const json_t *value, float otherwise)
{
    return json_is_number(value) ? (float)fmax(fmin(json_number_value(value), FLT_MAX), -FLT_MAX)
                                 : otherwise;
}

/* Where the JSON array has no number, `numbers` keeps its value. */
static inline void floats_read(const json_t *array, float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = float_of(json_array_get(array, i), numbers[i]);
}

/* gltf_file.c */
bool gltf_parse(Gltf *gltf);
bool gltf_data_uri(Gltf *gltf, const char *uri, Bytes *bytes);

/* gltf_data.c. An `index` is a JSON number; one that is out of range is an error. */
json_t *gltf_item(const Gltf *gltf, const char *list, const json_t *index);
bool gltf_view(Gltf *gltf, const json_t *index, Bytes *bytes);

/* The accessor must have at least `count` elements of `width` numbers. Indices have width 1. */
const Accessor *gltf_accessor(Gltf *gltf, const json_t *index, uint32_t count, uint32_t width);

/* A few bytes of glTF can ask for any amount of memory and work. So both are counted, in bytes,
 * against an allowance that grows with the bytes read. */
bool gltf_spend(Gltf *gltf, uint64_t bytes);
void *gltf_alloc(Gltf *gltf, uint64_t count, size_t size);

/* gltf_material.c. A NULL index gives the default material, which is import->materials[0]. */
const MeshMaterial *gltf_material(Gltf *gltf, const json_t *index);

/* gltf_mesh.c */
uint64_t gltf_count_triangles(const Gltf *gltf, const json_t *primitive);
bool gltf_primitive_read(Gltf *gltf, const json_t *node, const json_t *mesh,
                         const json_t *primitive, Piece *piece);

/* meshopt.c. Decodes the bytes that a buffer view's compression extension describes. */
bool gltf_decompress(Gltf *gltf, const json_t *extension, Bytes packed, Bytes *bytes);

#endif
