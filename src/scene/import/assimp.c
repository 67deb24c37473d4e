#include "scene/import/assimp.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "base/input.h"
#include "base/library.h"
#include "scene/import/check.h"
#include "scene/import/paths.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(aiApplyPostProcessing) X(aiCreatePropertyStore) X(aiGetErrorString) \
    X(aiGetMaterialFloatArray) X(aiGetMaterialIntegerArray) X(aiGetMaterialString) \
    X(aiImportFileExWithProperties) X(aiReleaseImport) X(aiReleasePropertyStore) \
    X(aiSetImportPropertyInteger)
/* clang-format on */
LIBRARY(ASSIMP_FILE, FUNCTIONS)

_Static_assert(sizeof(struct aiVector3D) == sizeof(vec3s), "Assimp is built with floats");

/* The mesh's own file, as Assimp's callbacks need to know it. */
typedef struct {
    const char *path;
    Extent extent;
} MainFile;

typedef struct {
    struct aiFile callbacks; /* first, so that a pointer to it is one to the whole */
    FILE *stream;
    Extent extent;
    uint64_t position;
    ObjLine line;
} File;

static size_t file_tell(struct aiFile *handle)
{
    return ((File *)handle)->position;
}

static size_t file_size(struct aiFile *handle)
{
    const Extent extent = ((File *)handle)->extent;
    return extent.size + (extent.doubled != 0) + extent.unended;
}

/* A step backwards arrives as a huge offset, and wraps round to its place. */
static enum aiReturn file_seek(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    File *file = (File *)handle;
    const size_t from[] = {
        [aiOrigin_SET] = 0, [aiOrigin_CUR] = file->position, [aiOrigin_END] = file_size(handle)};
    const size_t position = from[origin] + offset;
    const bool shifted = file->extent.doubled && position > file->extent.doubled;
    if (position > file_size(handle) ||
        fseek(file->stream, (long)(file->extent.start + position - shifted), SEEK_SET) != 0)
        return aiReturn_FAILURE;
    if (position != file->position)
        file->line = (ObjLine){0};
    file->position = position;
    return aiReturn_SUCCESS;
}

static size_t file_read(struct aiFile *handle, char *bytes, size_t size, size_t count)
{
    File *file = (File *)handle;
    if (size == 0)
        return 0;
    const size_t left = file_size(handle) - file->position;
    const size_t wanted = count > left / size ? left : size * count;
    const uint64_t doubled = file->extent.doubled;
    size_t read = 0;
    if (doubled && doubled >= file->position && doubled - file->position < wanted) {
        read = fread(bytes, 1, doubled + 1 - file->position, file->stream);
        fseek(file->stream, -1, SEEK_CUR);
    }
    read += fread(bytes + read, 1, wanted - read, file->stream);
    if (file->extent.unended && read + 1 == left && read < wanted)
        bytes[read++] = '\n';
    if (file->extent.is_obj)
        obj_tidy(&file->line, bytes, read);
    file->position += read;
    return read / size;
}

/* Assimp asks for a companion file by the main file's folder followed by the name. */
static FILE *companion_open(const char *main_path, const char *path, Extent *extent)
{
    const size_t folder_length = (size_t)(path_name(main_path) - main_path);
    const char *name = strncmp(path, main_path, folder_length) == 0 ? path + folder_length : path;
    Error unused;
    char *found = mesh_path_find(main_path, name, &unused);
    FILE *stream = found ? input_open(found, &extent->size, &unused) : NULL;
    if (stream && text_same(path_extension(found), "mtl"))
        *extent = extent_of_text(stream, extent->size);
    free(found);
    return stream;
}

static void file_close(struct aiFileIO *io, struct aiFile *handle)
{
    (void)io;
    File *file = (File *)handle;
    if (file->stream)
        fclose(file->stream);
    free(file);
}

static struct aiFile *file_open(struct aiFileIO *io, const char *path, const char *mode)
{
    const MainFile *main_file = (const MainFile *)io->UserData;
    Error unused;
    File *file = mode[0] == 'r' ? memory_zeroed(1, sizeof *file, &unused) : NULL;
    if (!file)
        return NULL;
    file->callbacks = (struct aiFile){.ReadProc = file_read,
                                      .TellProc = file_tell,
                                      .FileSizeProc = file_size,
                                      .SeekProc = file_seek};
    if (strcmp(path, main_file->path) == 0) {
        file->stream = input_open(path, &file->extent.size, &unused);
        file->extent = main_file->extent;
    } else {
        file->stream = companion_open(main_file->path, path, &file->extent);
    }
    if (file->stream && file_seek(&file->callbacks, 0, aiOrigin_SET) == aiReturn_SUCCESS)
        return &file->callbacks;
    file_close(io, &file->callbacks);
    return NULL;
}

static bool scene_parse(MainFile *main_file, Import *import, Error *error)
{
    struct aiPropertyStore *settings = lib.aiCreatePropertyStore();
    lib.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    lib.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    struct aiFileIO io = {file_open, file_close, (aiUserData)main_file};
    import->scene = lib.aiImportFileExWithProperties(main_file->path, 0, &io, settings);
    lib.aiReleasePropertyStore(settings);
    if (import->scene)
        return true;
    const char *reason = lib.aiGetErrorString();
    if (strstr(reason, "bad_alloc"))
        return FAIL(error, "is damaged, or too large for the memory");
    if (strstr(reason, "No suitable reader"))
        return FAIL(error, "is not in a known mesh format; try OBJ, glTF, PLY, STL or FBX");
    return FAIL(error, "cannot be read as a mesh: %s", reason);
}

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
        map->extension = texture->achFormatHint;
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
    if (lib.aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), given,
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
static bool map_find(Import *import, int material, enum aiTextureType type, MapSource *map,
                     Error *error)
{
    struct aiString name;
    if (map->name ||
        lib.aiGetMaterialString(import->scene->mMaterials[material], AI_MATKEY_TEXTURE(type, 0),
                                &name) != aiReturn_SUCCESS ||
        name.data[0] == '\0' || strcmp(name.data, "$texture_dummy.bmp") == 0)
        return true;
    if (!text_list_add(&import->names, text_format(error, "%s", name.data), error))
        return false;
    map->name = import->names.items[import->names.count - 1];
    map->maybe_heights = type == aiTextureType_HEIGHT;
    lib.aiGetMaterialIntegerArray(import->scene->mMaterials[material], AI_MATKEY_UVWSRC(type, 0),
                                  &map->uv_set, NULL);
    map->uv_transform = import->is_gltf
                            ? gltf_uv_transform(import->scene->mMaterials[material], type)
                            : glms_mat3_identity();
    map_find_embedded(import->scene, map);
    return true;
}

static bool materials_read(Import *import, Error *error)
{
    /* One more, without maps, serves the meshes that name none. */
    import->material_count = (int)import->scene->mNumMaterials + 1;
    import->materials = memory_zeroed((size_t)import->material_count, sizeof(MaterialMaps), error);
    bool ok = import->materials != NULL;
    for (int i = 0; ok && i < import->material_count - 1; i++) {
        MaterialMaps *maps = &import->materials[i];
        ok = map_find(import, i, aiTextureType_BASE_COLOR, &maps->color, error) &&
             map_find(import, i, aiTextureType_DIFFUSE, &maps->color, error) &&
             map_find(import, i, aiTextureType_NORMALS, &maps->normal, error) &&
             map_find(import, i, aiTextureType_NORMAL_CAMERA, &maps->normal, error) &&
             map_find(import, i, aiTextureType_HEIGHT, &maps->normal, error);
    }
    return ok;
}

/* Copies the triangles, and no more than were counted, to `indices`. */
static void prototype_fill(Prototype *prototype, const Import *import, const struct aiMesh *mesh,
                           uint32_t *indices)
{
    const unsigned last = import->scene->mNumMaterials;
    const unsigned material = mesh->mMaterialIndex < last ? mesh->mMaterialIndex : last;
    const MaterialMaps *maps = &import->materials[material];
    const MapSource *map = maps->normal.name ? &maps->normal : &maps->color;
    const int set = map->uv_set;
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
        .uv_transform = map->name ? map->uv_transform : glms_mat3_identity(),
        .material = (int)material,
    };
}

static bool pieces_read(Import *import, Prototype *prototypes, Error *error)
{
    uint64_t stored = 0;
    for (unsigned i = 0; i < import->scene->mNumMeshes; i++) {
        if (!mesh_count(import->scene->mMeshes[i], &prototypes[i].triangles, error))
            return false;
        stored += prototypes[i].triangles;
    }
    const Walk placed = scene_walk(import->scene, prototypes, NULL);
    if (placed.triangles == 0)
        return FAIL(error, "holds no triangles; points and lines are not drawn");
    if (!mesh_check_count(placed.triangles, error))
        return false;

    /* These steps cost nothing where they have nothing to do. The slow ones are ours. */
    import->scene = lib.aiApplyPostProcessing(
        import->scene, aiProcess_Triangulate | aiProcess_GenUVCoords |
                           (import->is_gltf ? 0 : aiProcess_TransformUVCoords));
    if (!import->scene)
        return FAIL(error, "is damaged, or too large for the memory");
    import->indices = memory_alloc(stored, 3 * sizeof(uint32_t), error);
    import->pieces = memory_alloc(placed.piece_count, sizeof(Piece), error);
    if (!import->indices || !import->pieces || !materials_read(import, error))
        return false;
    uint32_t *indices = import->indices;
    for (unsigned i = 0; i < import->scene->mNumMeshes; i++) {
        prototype_fill(&prototypes[i], import, import->scene->mMeshes[i], indices);
        indices += prototypes[i].piece.index_count;
    }
    import->piece_count = scene_walk(import->scene, prototypes, import->pieces).piece_count;
    return true;
}

/* STL's normals are those of its facets, however round the object. Those of 3DS and Blender files
 * are Assimp's own, which round off a cube. */
static bool format_has_normals(const char *path)
{
    const char *extension = path_extension(path);
    return !text_same(extension, "stl") && !text_same(extension, "3ds") &&
           !text_same(extension, "blend");
}

bool import_read(const char *path, Import *import, Error *error)
{
    MainFile main_file = {.path = path};
    if (!mesh_check_file(path, &main_file.extent, error))
        return false;
    if (!lib_load(error) || !scene_parse(&main_file, import, error))
        return FAIL_IN(error, path);
    import->is_gltf =
        text_same(path_extension(path), "gltf") || text_same(path_extension(path), "glb");
    Prototype *prototypes = memory_zeroed(import->scene->mNumMeshes, sizeof *prototypes, error);
    const bool ok = prototypes && pieces_read(import, prototypes, error);
    free(prototypes);

    for (size_t i = 0; i < import->piece_count && !format_has_normals(path); i++)
        import->pieces[i].normals = NULL;
    return ok || FAIL_IN(error, path);
}

void import_free(Import *import)
{
    if (import->scene)
        lib.aiReleaseImport(import->scene);
    free(import->pieces);
    free(import->materials);
    free(import->indices);
    text_list_free(&import->names);
    *import = (Import){0};
}
