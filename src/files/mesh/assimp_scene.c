/* From Assimp's scene to pieces and materials. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "files/mesh/assimp.h"
#include "files/mesh/paths.h"

_Static_assert(sizeof(struct aiVector3D) == sizeof(vec3s), "Assimp is built with floats");

static const struct aiScene *scene_parse(AssimpFiles *files, Error *error)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    struct aiFileIO io = assimp_callbacks(files);
    const struct aiScene *scene = aiImportFileExWithProperties(files->path, 0, &io, settings);
    const char *reason = scene ? "" : aiGetErrorString();
    if (strstr(reason, "bad_alloc"))
        error_set(error, "is damaged, or too large for the memory");
    else if (strstr(reason, "No suitable reader"))
        error_set(error, "is not in a known mesh format; try OBJ, glTF, PLY, STL or FBX");
    else if (!scene)
        error_set(error, "cannot be read as a mesh: %s", reason);
    return scene;
}

typedef struct {
    const struct aiScene *scene;
    bool is_gltf;
    Import *import;
} Reader;

/* Counts a polygon as the triangles that it will become. Assimp's own steps trust the indices, and
 * abort on a mesh that is flagged as having polygons and has none. */
static bool mesh_count(struct aiMesh *mesh, uint64_t *triangles, Error *error)
{
    *triangles = 0;
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (!mesh->mVertices || !face->mIndices || face->mIndices[corner] >= mesh->mNumVertices)
                return FAIL(error, "is damaged: a face names a vertex that does not exist");
        *triangles += face->mNumIndices >= 3 ? face->mNumIndices - 2 : 0;
        mesh->mPrimitiveTypes |= face->mNumIndices > 3 ? aiPrimitiveType_POLYGON : 0;
    }
    return true;
}

/* What is known of each of the scene's meshes. */
typedef struct {
    uint64_t triangles;
    Piece piece;
} Prototype;

typedef struct {
    const struct aiScene *scene;
    const Prototype *prototypes;
    Piece *pieces; /* NULL to count alone */
    size_t piece_count;
    uint64_t triangles;
} Walk;

static void node_walk(Walk *walk, const struct aiNode *node, mat4s transform)
{
    mat4s rows;
    memcpy(&rows, &node->mTransformation, sizeof rows);
    transform = glms_mat4_mul(transform, glms_mat4_transpose(rows));
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const unsigned mesh = node->mMeshes[i];
        if (mesh >= walk->scene->mNumMeshes || walk->prototypes[mesh].triangles == 0)
            continue;
        if (walk->pieces) {
            walk->pieces[walk->piece_count] = walk->prototypes[mesh].piece;
            walk->pieces[walk->piece_count].transform = transform;
        }
        walk->piece_count++;
        walk->triangles += walk->prototypes[mesh].triangles;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (node->mChildren[i])
            node_walk(walk, node->mChildren[i], transform);
}

static Walk scene_walk(const struct aiScene *scene, const Prototype *prototypes, Piece *pieces)
{
    Walk walk = {scene, prototypes, pieces, 0, 0};
    if (scene->mRootNode)
        node_walk(&walk, scene->mRootNode, glms_mat4_identity());
    return walk;
}

/* An embedded picture goes by "*" and its number, or by the name of the file that it came from. */
static void map_find_embedded(const struct aiScene *scene, MapSource *map)
{
    for (unsigned i = 0; i < scene->mNumTextures && !map->data; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (map->name[0] == '*' ? strtoul(map->name + 1, NULL, 10) != i
                                : !mesh_paths_end_alike(map->name, texture->mFilename.data))
            continue;
        map->data = (const uint8_t *)texture->pcData;
        map->size = texture->mHeight ? 0 : texture->mWidth;
        map->number = i;
        snprintf(map->extension, sizeof map->extension, "%.8s", texture->achFormatHint);
        map->width = texture->mWidth;
        map->height = texture->mHeight;
    }
}

/* glTF's KHR_texture_transform, on uvs whose v runs up. Assimp's step for such transforms gets this
 * one wrong, so that step is not run on glTF, and the offset that Assimp recast is recovered. */
static mat3s gltf_uv_transform(const struct aiMaterial *material, enum aiTextureType type)
{
    enum { X, Y, SCALE_X, SCALE_Y, ANGLE, COUNT };
    float given[COUNT];
    if (aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), given,
                                &(unsigned){COUNT}) != aiReturn_SUCCESS)
        return glms_mat3_identity();
    const float c = cosf(given[ANGLE]), s = -sinf(given[ANGLE]);
    const float sx = given[SCALE_X], sy = given[SCALE_Y];
    const float right = given[X] - sx * (1 + s - c) / 2;
    const float down = sy * (s + c - 1) / 2 + 1 - sy - given[Y];
    return (mat3s){
        .raw = {{c * sx, s * sx, 0}, {-s * sy, c * sy, 0}, {right + s * sy, 1 - down - c * sy, 1}}};
}

/* Leaves a map that was found already. Assimp invents a name for some skins that have none. */
static bool map_find(const Reader *reader, int material, enum aiTextureType type, MapSource *map,
                     Error *error)
{
    struct aiString name;
    if (map->name ||
        aiGetMaterialString(reader->scene->mMaterials[material], AI_MATKEY_TEXTURE(type, 0),
                            &name) != aiReturn_SUCCESS ||
        name.data[0] == '\0' || strcmp(name.data, "$texture_dummy.bmp") == 0)
        return true;
    map->name = import_keep(reader->import, text_format(error, "%s", name.data), error);
    if (!map->name)
        return false;
    map->maybe_heights = type == aiTextureType_HEIGHT;
    aiGetMaterialIntegerArray(reader->scene->mMaterials[material], AI_MATKEY_UVWSRC(type, 0),
                              &map->uv_set, NULL);
    map->uv_transform = reader->is_gltf
                            ? gltf_uv_transform(reader->scene->mMaterials[material], type)
                            : glms_mat3_identity();
    map_find_embedded(reader->scene, map);
    return true;
}

static bool materials_read(const Reader *reader, Error *error)
{
    Import *import = reader->import;
    /* One more, without maps, serves the meshes that name none. */
    bool ok = import_alloc_materials(import, (size_t)reader->scene->mNumMaterials + 1, error);
    for (int i = 0; ok && i < import->material_count - 1; i++) {
        MaterialMaps *maps = &import->materials[i];
        ok = map_find(reader, i, aiTextureType_BASE_COLOR, &maps->color, error) &&
             map_find(reader, i, aiTextureType_DIFFUSE, &maps->color, error) &&
             map_find(reader, i, aiTextureType_NORMALS, &maps->normal, error) &&
             map_find(reader, i, aiTextureType_NORMAL_CAMERA, &maps->normal, error) &&
             map_find(reader, i, aiTextureType_HEIGHT, &maps->normal, error);
    }
    return ok;
}

/* Copies the triangles, and no more than were counted, to `indices`. */
static void prototype_fill(Prototype *prototype, const Reader *reader, unsigned number,
                           uint32_t *indices)
{
    const struct aiMesh *mesh = reader->scene->mMeshes[number];
    const unsigned last = reader->scene->mNumMaterials;
    const unsigned material = mesh->mMaterialIndex < last ? mesh->mMaterialIndex : last;
    const MaterialMaps *maps = &reader->import->materials[material];
    const int set = material_leading_map(maps)->uv_set;
    const bool has_set =
        set >= 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];

    uint32_t count = 0;
    for (unsigned i = 0; count < 3 * prototype->triangles && i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices == 3) {
            memcpy(indices + count, mesh->mFaces[i].mIndices, 3 * sizeof *indices);
            count += 3;
        }
    }
    prototype->piece = (Piece){
        .positions = (const vec3s *)mesh->mVertices,
        .normals = (const vec3s *)mesh->mNormals,
        .tangents = (const vec3s *)mesh->mTangents,
        .bitangents = (const vec3s *)mesh->mBitangents,
        .uvs = (const vec3s *)mesh->mTextureCoords[has_set ? set : 0],
        .vertex_count = mesh->mNumVertices,
        .indices = indices,
        .index_count = count,
        .uv_transform = material_uv_transform(maps),
        .shape = number,
        .material = (int)material,
    };
}

static bool pieces_read(Reader *reader, Prototype *prototypes, Error *error)
{
    Import *import = reader->import;
    uint64_t stored = 0;
    for (unsigned i = 0; i < reader->scene->mNumMeshes; i++) {
        if (!mesh_count(reader->scene->mMeshes[i], &prototypes[i].triangles, error))
            return false;
        stored += prototypes[i].triangles;
    }
    const Walk placed = scene_walk(reader->scene, prototypes, NULL);
    if (placed.triangles == 0)
        return FAIL(error, MESH_NO_TRIANGLES);
    if (!mesh_check_count(placed.triangles, error))
        return false;

    /* These steps cost nothing where they have nothing to do. The slow ones are ours. */
    reader->scene = aiApplyPostProcessing(reader->scene,
                                          aiProcess_Triangulate | aiProcess_GenUVCoords |
                                              (reader->is_gltf ? 0 : aiProcess_TransformUVCoords));
    if (!reader->scene)
        return FAIL(error, "is damaged, or too large for the memory");
    uint32_t *indices = import_alloc(import, stored, 3 * sizeof(uint32_t), error);
    import->pieces = import_alloc(import, placed.piece_count, sizeof(Piece), error);
    if (!indices || !import->pieces || !materials_read(reader, error))
        return false;
    for (unsigned i = 0; i < reader->scene->mNumMeshes; i++) {
        prototype_fill(&prototypes[i], reader, i, indices);
        indices += prototypes[i].piece.index_count;
    }
    import->piece_count = scene_walk(reader->scene, prototypes, import->pieces).piece_count;
    return true;
}

/* STL's normals are those of its facets, however round the object. Those of 3DS and Blender files
 * are Assimp's own, which round off a cube. */
static bool format_has_normals(const char *extension)
{
    return !text_same(extension, "stl") && !text_same(extension, "3ds") &&
           !text_same(extension, "blend");
}

bool assimp_parse(AssimpFiles *files, Import *import, Error *error)
{
    const char *extension = path_extension(files->path);
    Reader reader = {scene_parse(files, error),
                     text_same(extension, "gltf") || text_same(extension, "glb"), import};
    Prototype *prototypes =
        reader.scene ? memory_zeroed(reader.scene->mNumMeshes, sizeof *prototypes, error) : NULL;
    const bool ok = prototypes && pieces_read(&reader, prototypes, error);
    free(prototypes);
    if (!ok)
        return false;
    for (size_t i = 0; i < import->piece_count && !format_has_normals(extension); i++)
        import->pieces[i].normals = NULL;
    qsort(import->pieces, import->piece_count, sizeof(Piece), pieces_order);
    return true;
}
