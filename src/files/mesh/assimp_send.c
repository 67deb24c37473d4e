/* In the child process: turns Assimp's scene into the plain data that assimp.h describes. */
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

#include "files/mesh/assimp.h"

_Static_assert(sizeof(struct aiVector3D) == sizeof(vec3s), "Assimp is built with floats");

/* One of the scene's meshes: its triangles, and a transform for each node that shows it. */
typedef struct {
    uint64_t triangles;
    uint32_t copies;
    float (*transforms)[16]; /* no mat4s, which may need more alignment than realloc() gives */
} Placed;

/* Counts a polygon as the triangles that it will become. Assimp's own steps trust the indices, and
 * abort on a mesh that is flagged as having polygons and has none. */
static bool mesh_count(struct aiMesh *mesh, uint64_t *triangles, Import *notes, Error *error)
{
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (!mesh->mVertices || !face->mIndices || face->mIndices[corner] >= mesh->mNumVertices)
                return FAIL(error, "is damaged: a face names a vertex that does not exist");
        *triangles += face->mNumIndices >= 3 ? face->mNumIndices - 2 : 0;
        mesh->mPrimitiveTypes |= face->mNumIndices > 3 ? aiPrimitiveType_POLYGON : 0;
        if (face->mNumIndices == 1 || face->mNumIndices == 2)
            import_omit(notes, "points and lines");
    }
    if (mesh->mNumBones > 0 || mesh->mNumAnimMeshes > 0)
        import_omit(notes, "the pose that bones and morph targets give");
    return true;
}

static void node_walk(const struct aiScene *scene, const struct aiNode *node, mat4s transform,
                      Placed *placed)
{
    mat4s rows;
    memcpy(&rows, &node->mTransformation, sizeof rows);
    transform = glms_mat4_mul(transform, glms_mat4_transpose(rows));
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        Placed *mesh = node->mMeshes[i] < scene->mNumMeshes ? &placed[node->mMeshes[i]] : NULL;
        if (!mesh || mesh->triangles == 0)
            continue;
        float(*more)[16] = realloc(mesh->transforms, (mesh->copies + (size_t)1) * sizeof *more);
        if (!more)
            abort(); /* the parent reports it */
        mesh->transforms = more;
        memcpy(more[mesh->copies++], &transform, sizeof *more);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        node_walk(scene, node->mChildren[i], transform, placed);
}

static bool meshes_place(const struct aiScene *scene, Placed *placed, Import *notes, Error *error)
{
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (!mesh_count(scene->mMeshes[i], &placed[i].triangles, notes, error))
            return false;
    if (scene->mRootNode)
        node_walk(scene, scene->mRootNode, transform_identity, placed);
    uint64_t triangles = 0;
    for (Placed *mesh = placed; mesh < placed + scene->mNumMeshes; mesh++) {
        triangles += mesh->triangles * mesh->copies;
        notes->piece_count += mesh->copies > 0;
    }
    return triangles > 0 ? import_check_limits(triangles, notes->piece_count, error)
                         : FAIL(error, MESH_NO_TRIANGLES);
}

static const char *name_end(const char *name)
{
    const char *backslash = strrchr(name, '\\');
    return path_name(backslash ? backslash + 1 : name);
}

/* An embedded picture goes by "*" and its number, or by the name of the file that it came from. */
static void picture_find(const struct aiScene *scene, const char *name, SentMap *map)
{
    snprintf(map->name, sizeof map->name, "%s", name);
    for (unsigned i = 0; i < scene->mNumTextures && !map->picture; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (*name == '*' ? strtoul(name + 1, NULL, 10) != i
                         : !text_same(name_end(name), name_end(texture->mFilename.data)))
            continue;
        map->picture = i + 1;
        snprintf(map->name, sizeof map->name, "embedded image %u.%.8s", i,
                 texture->mHeight ? "tga" : texture->achFormatHint);
    }
}

/* aiProcess_TransformUVCoords gets KHR_texture_transform wrong, so it is not run on glTF files.
 * Assimp has converted the extension's offset to its own convention, and this converts it back. */
static mat3s gltf_transform(const struct aiMaterial *material, enum aiTextureType type)
{
    enum { X, Y, SCALE_X, SCALE_Y, ANGLE, COUNT }; /* the members of aiUVTransform */
    float given[COUNT] = {[SCALE_X] = 1, [SCALE_Y] = 1};
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), given, &(unsigned){COUNT});
    const float c = cosf(given[ANGLE]), s = -sinf(given[ANGLE]);
    const vec2s scale = {{given[SCALE_X], given[SCALE_Y]}};
    const vec2s offset = {
        {given[X] - scale.x * (1 + s - c) / 2, scale.y * (s + c - 1) / 2 + 1 - scale.y - given[Y]}};
    return uv_transform_of_gltf(offset, -given[ANGLE], scale);
}

/* The first map of these types, which end with NONE. Assimp invents a name for some skins. */
static SentMap map_find(const struct aiScene *scene, const struct aiMaterial *material,
                        const enum aiTextureType *types, bool is_gltf)
{
    SentMap map = {.strength = 1, .transform = {GLM_MAT3_IDENTITY_INIT}};
    for (; *types != aiTextureType_NONE && !*map.name; types++) {
        struct aiString name;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        if (aiGetMaterialTexture(material, *types, 0, &name, NULL, &map.uv_set, NULL, NULL, modes,
                                 NULL) != aiReturn_SUCCESS ||
            name.data[0] == '\0' || strcmp(name.data, "$texture_dummy.bmp") == 0)
            continue;
        picture_find(scene, name.data, &map);
        map.maybe_heights = *types == aiTextureType_HEIGHT;
        for (int i = 0; i < 2; i++)
            map.wrap[i] = modes[i] == aiTextureMapMode_Clamp    ? WRAP_CLAMP
                          : modes[i] == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                                : WRAP_REPEAT;
        aiGetMaterialFloatArray(material, "$tex.scale", *types, 0, &map.strength, NULL);
        map.transform = is_gltf ? gltf_transform(material, *types) : map.transform;
    }
    return map;
}

static SentMaterial material_of(const struct aiScene *scene, const struct aiMaterial *material,
                                Import *notes)
{
    static const enum aiTextureType colors[] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE, 0},
                                    normals[] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA,
                                                 aiTextureType_HEIGHT, 0};
    const bool is_gltf = notes->file.linear_colors;
    int two_sided = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    SentMaterial sent = {map_find(scene, material, colors, is_gltf),
                         map_find(scene, material, normals, is_gltf), GLMS_VEC3_ONE,
                         is_gltf && !two_sided};
    struct aiString name = {0}, alpha = {6, "OPAQUE"};
    struct aiColor4D color = {1, 1, 1, 1}, emission = {0};
    float opacity = 1;
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &alpha);
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    aiGetMaterialColor(material, AI_MATKEY_COLOR_EMISSIVE, &emission);
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);

    /* Outside glTF a map replaces the colour, and Assimp makes up a grey where a file has none. */
    const bool made_up = !name.length || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
                         strcmp(name.data, "%%%DEFAULT") == 0 || color.r == 0.6f;
    if (is_gltf || !(*sent.color.name || (made_up && color.r == color.g && color.g == color.b)))
        sent.tint = (vec3s){{color.r, color.g, color.b}};
    if (opacity < 1 || strcmp(alpha.data, "OPAQUE") != 0 ||
        aiGetMaterialTextureCount(material, aiTextureType_OPACITY) > 0)
        import_omit(notes, "transparency");
    if (emission.r + emission.g + emission.b > 0)
        import_omit(notes, "emission");
    if (aiGetMaterialTextureCount(material, aiTextureType_SPECULAR) +
            aiGetMaterialTextureCount(material, aiTextureType_METALNESS) +
            aiGetMaterialTextureCount(material, aiTextureType_LIGHTMAP) >
        0)
        import_omit(notes, "specular, metallic and occlusion maps");
    return sent;
}

/* Sends as many triangles as were counted. Any that Assimp has lost since are left with no area. */
static void mesh_send(const struct aiMesh *mesh, const Placed *placed, bool normals, FILE *stream)
{
    const void *arrays[ATTRIBUTES] = {
        [AT_POSITION] = mesh->mVertices,
        [AT_NORMAL] = normals ? mesh->mNormals : NULL,
        [AT_TANGENT] = mesh->mNormals && mesh->mBitangents ? mesh->mTangents : NULL,
        [AT_COLOR] = mesh->mColors[0]};
    memcpy(&arrays[AT_UV], mesh->mTextureCoords, UV_SETS * sizeof *arrays);
    SentPiece sent = {mesh->mNumVertices, 3 * (uint32_t)placed->triangles, placed->copies,
                      .material = mesh->mMaterialIndex};
    for (int i = 0; i < ATTRIBUTES; i++)
        sent.strides[i] = !arrays[i] ? 0 : i == AT_TANGENT || i == AT_COLOR ? 4 : 3;
    uint32_t *indices = calloc(sent.index_count, sizeof *indices), count = 0;
    vec4s *tangents = arrays[AT_TANGENT] ? calloc(mesh->mNumVertices, sizeof *tangents) : NULL;
    if (!indices || (arrays[AT_TANGENT] && !tangents))
        abort(); /* the parent reports it */
    for (unsigned i = 0; count < sent.index_count && i < mesh->mNumFaces; i++)
        for (int k = 0; k < 3 && mesh->mFaces[i].mNumIndices == 3; k++)
            indices[count++] = mesh->mFaces[i].mIndices[k];
    for (unsigned i = 0; tangents && i < mesh->mNumVertices; i++) {
        const vec3s along_u = ((const vec3s *)mesh->mTangents)[i];
        const vec3s across = glms_vec3_cross(((const vec3s *)mesh->mNormals)[i], along_u);
        tangents[i] =
            glms_vec4(along_u, glms_vec3_dot(across, ((const vec3s *)mesh->mBitangents)[i]));
    }
    arrays[AT_TANGENT] = tangents;
    fwrite(&sent, sizeof sent, 1, stream);
    fwrite(placed->transforms, sizeof(mat4s), placed->copies, stream);
    fwrite(indices, sizeof *indices, sent.index_count, stream);
    for (int i = 0; i < ATTRIBUTES; i++)
        if (arrays[i])
            fwrite(arrays[i], sent.strides[i] * sizeof(float), mesh->mNumVertices, stream);
    free(indices);
    free(tangents);
}

/* A texture of height 0 is an image file. Any other is BGRA texels, and is sent as a TGA file. */
static void picture_send(const struct aiTexture *texture, FILE *stream)
{
    const uint64_t width = texture->mWidth, height = texture->mHeight;
    const uint16_t header[9] = {[1] = 2, [6] = (uint16_t)width, (uint16_t)height, 32 | 0x28 << 8};
    const uint64_t size = height ? 4 * width * height : width, extra = height ? sizeof header : 0;
    fwrite(&(uint64_t){extra + size}, sizeof(uint64_t), 1, stream);
    fwrite(header, 1, extra, stream);
    fwrite(texture->pcData, 1, size, stream);
}

bool assimp_send(const struct aiScene *scene, const char *path, FILE *stream, Error *error)
{
    const char *extension = path_extension(path);
    const bool is_gltf = text_same(extension, "gltf") || text_same(extension, "glb");
    Import notes = {.file = {.linear_colors = is_gltf, .flat = is_gltf, .uris = is_gltf}};
    Placed *placed = memory_zeroed(scene->mNumMeshes, sizeof *placed, error);
    SentMaterial *materials = memory_alloc(scene->mNumMaterials, sizeof *materials, error);
    if (!placed || !materials || !meshes_place(scene, placed, &notes, error))
        return false;

    /* Only cheap steps: embm welds vertices and makes normals and tangents faster itself. */
    scene = aiApplyPostProcessing(scene, aiProcess_Triangulate | aiProcess_GenUVCoords |
                                             (is_gltf ? 0 : aiProcess_TransformUVCoords));
    if (!scene)
        return FAIL(error, "is damaged, or too large for the memory");
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        materials[i] = material_of(scene, scene->mMaterials[i], &notes);

    const SentScene sent = {scene->mNumTextures, scene->mNumMaterials, (uint32_t)notes.piece_count,
                            notes.file};
    fwrite(&(Error){0}, sizeof(Error), 1, stream);
    fwrite(&sent, sizeof sent, 1, stream);
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        picture_send(scene->mTextures[i], stream);
    fwrite(materials, sizeof *materials, scene->mNumMaterials, stream);

    /* STL's normals are those of its facets, however round the object. Those of 3DS and Blender
     * files are Assimp's own, which round off a cube. */
    const bool normals = !text_same(extension, "stl") && !text_same(extension, "3ds") &&
                         !text_same(extension, "blend");
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (placed[i].copies > 0)
            mesh_send(scene->mMeshes[i], &placed[i], normals, stream);
    return true;
}
