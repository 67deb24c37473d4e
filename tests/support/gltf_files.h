/* Small glTF files. Their JSON is written with ' in place of ". */
#ifndef EMBM_TESTS_GLTF_FILES_H
#define EMBM_TESTS_GLTF_FILES_H

#include "meshes.h"

typedef struct {
    uint8_t bytes[4096];
    size_t size;
    const char *views, *accessors; /* JSON, with a comma before each entry */
    int count;                     /* accessor i reads view i */
} GltfFile;

#define FLOATS "'componentType':5126,"
#define BYTES "'componentType':5120,"
#define UNSIGNED_BYTES "'componentType':5121,"
#define SHORTS "'componentType':5122,"
#define UNSIGNED_SHORTS "'componentType':5123,"
#define NORMALIZED "'normalized':true,"

/* A square from -1 to 1 that faces +z. Its accessors are positions, normals, uvs and indices, and
 * its corners run anticlockwise from the lower left. Skips the test in a build without glTF. */
GltfFile gltf_square(void);
#define SQUARE "'POSITION':0,'NORMAL':1,'TEXCOORD_0':2"

/* Adds a view of these bytes, and an accessor with these members. */
void gltf_add(GltfFile *file, const void *data, size_t size, const char *members);
#define GLTF_ADD(file, type, members, ...)                                                         \
    gltf_add(file, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), members)

/* Writes model.gltf and model.bin, and returns the path of the first. One node shows one primitive
 * with these attributes and this material. Texture 0 is halves.png, red on the left and green on
 * the right, and texture 1 is tilt.png, the normal (0.6, 0, 0.8). The members in `more` replace
 * the file's own of the same name. */
const char *gltf_save(const GltfFile *file, const char *attributes, const char *material,
                      const char *more);

#define COLOR_MAP "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"

/* Writes any text, with " for each '. */
const char *json_save(const char *name, const char *text);

#endif
