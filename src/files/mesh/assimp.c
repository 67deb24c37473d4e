/* The parent's side of the process that runs Assimp. */
#include "files/mesh/assimp.h"

#include <errno.h>
#include <string.h>

#include "files/input.h"

typedef struct {
    FILE *stream;
    Import *import;
    Error *error;
} Pipe;

/* Lists every texture, so that no output replaces it, even if it is not drawn. */
static void textures_list(const struct aiScene *scene, const char *path, FILE *stream)
{
    struct aiString name;
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        for (enum aiTextureType type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; type++)
            for (unsigned k = 0;
                 aiGetMaterialString(scene->mMaterials[i], AI_MATKEY_TEXTURE(type, k), &name) ==
                 aiReturn_SUCCESS;
                 k++) {
                const char *found = mesh_find_file(path, name.data, false, &(Error){0});
                if (found && system_status(found).kind == FILE_REGULAR)
                    fwrite(found, strlen(found) + 1, 1, stream);
            }
}

static void assimp_work(const char *path, FILE *stream)
{
    Error error = {0};
    const struct aiScene *scene = assimp_parse(path, stream, &error);
    if (scene)
        textures_list(scene, path, stream);
    fputc('\0', stream);
    if (!scene || !assimp_send(scene, path, stream, &error))
        fwrite(&error, sizeof error, 1, stream);
}
SYSTEM_CHILD(assimp_work)

/* Opens what the child listed, so that those files are protected and watched as inputs too. */
static void paths_receive(FILE *stream)
{
    char path[4096];
    size_t length = 0;
    for (int c = 0; (c = fgetc(stream)) != EOF && (c || length > 0);) {
        path[length] = (char)c;
        length = c ? length + (length + 1 < sizeof path) : 0;
        FILE *opened = c ? NULL : input_open(path, &(uint64_t){0}, &(Error){0});
        if (opened)
            fclose(opened);
    }
}

/* The next `count` items, in memory that the import owns. */
static void *receive(const Pipe *pipe, uint64_t count, size_t size)
{
    void *items = import_alloc(pipe->import, count, size, pipe->error);
    return items && fread(items, size, count, pipe->stream) == count ? items : NULL;
}

/* A damaged file may have corrupted the child's memory, so every value that it sends is checked. */
static MapSource map_of(SentMap *sent, const MapSource *pictures, uint32_t picture_count)
{
    MapSource map = pictures[sent->picture <= picture_count ? sent->picture : 0];
    sent->name[sizeof sent->name - 1] = '\0';
    map.name = *sent->name ? sent->name : NULL;
    map.maybe_heights = sent->maybe_heights;
    map.strength = fabsf(sent->strength) < 1e6f ? sent->strength : 1;
    map.uv_set = (int)sent->uv_set;
    map.transform = sent->transform;
    for (int i = 0; i < 2; i++)
        map.wrap[i] = sent->wrap[i] == WRAP_CLAMP || sent->wrap[i] == WRAP_MIRROR
                          ? (Wrap)sent->wrap[i]
                          : WRAP_REPEAT;
    return map;
}

static bool materials_receive(const Pipe *pipe, const SentScene *scene)
{
    MapSource *pictures =
        import_zeroed(pipe->import, scene->pictures + 1ULL, sizeof *pictures, pipe->error);
    for (size_t i = 1; pictures && i <= scene->pictures; i++) {
        const uint64_t *size = receive(pipe, 1, sizeof *size);
        if (!size || !(pictures[i].embedded.data = receive(pipe, *size, 1)))
            return false;
        pictures[i].embedded.size = *size;
    }
    SentMaterial *sent = pictures ? receive(pipe, scene->materials, sizeof *sent) : NULL;
    if (!sent || !import_alloc_materials(pipe->import, scene->materials, pipe->error))
        return false;
    for (size_t i = 0; i < scene->materials; i++)
        pipe->import->materials[i] = (MeshMaterial){
            map_of(&sent[i].color, pictures, scene->pictures),
            map_of(&sent[i].normal, pictures, scene->pictures), sent[i].tint, sent[i].single_sided};
    return true;
}

static bool piece_receive(const Pipe *pipe, Piece *piece)
{
    const SentPiece *sent = receive(pipe, 1, sizeof *sent);
    if (!sent || sent->material >= pipe->import->material_count || !sent->strides[AT_POSITION] ||
        sent->index_count == 0 || sent->index_count % 3 != 0)
        return false;
    *piece = (Piece){.vertex_count = sent->vertex_count,
                     .index_count = sent->index_count,
                     .copies = sent->copies,
                     .material = &pipe->import->materials[sent->material]};
    bool ok = (piece->transforms = receive(pipe, sent->copies, sizeof(mat4s))) &&
              (piece->indices = receive(pipe, sent->index_count, sizeof(uint32_t)));
    for (int i = 0; ok && i < ATTRIBUTES; i++) {
        const size_t stride = piece->attributes[i].stride = sent->strides[i];
        ok = !stride || (piece->attributes[i].values =
                             receive(pipe, sent->vertex_count, stride * sizeof(float)));
    }
    for (uint32_t corner = 0; ok && corner < piece->index_count; corner++)
        ok = piece->indices[corner] < piece->vertex_count;
    return ok;
}

static bool scene_receive(const Pipe *pipe)
{
    Import *import = pipe->import;
    const Error *child_error = receive(pipe, 1, sizeof *child_error);
    if (child_error && *child_error->message)
        return FAIL(pipe->error, "%.*s", (int)sizeof child_error->message - 1,
                    child_error->message);
    const SentScene *scene = child_error ? receive(pipe, 1, sizeof *scene) : NULL;
    bool ok = scene && materials_receive(pipe, scene) &&
              (import->pieces = import_alloc(import, scene->pieces, sizeof(Piece), pipe->error));
    while (ok && import->piece_count < scene->pieces)
        ok = piece_receive(pipe, &import->pieces[import->piece_count++]);
    if (ok) {
        import->file = scene->file;
        import->file.omitted[sizeof import->file.omitted - 1] = '\0';
    }
    return ok;
}

bool assimp_read(const char *path, Import *import, Error *error)
{
    import_free(import);
    Child child;
    if (!system_child_start(&child, "assimp_work", path))
        return FAIL(error, "cannot start a process for Assimp: %s", strerror(errno));
    paths_receive(child.stream);
    error_set(error, "is cut off or damaged: Assimp crashed, or ran out of time or memory");
    const bool ok = scene_receive(&(Pipe){child.stream, import, error});
    system_child_end(&child);
    return ok;
}
