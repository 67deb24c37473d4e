/* Assimp can crash or spin on a damaged file, so it runs in a child process. The child sends the
 * paths that it opens, then its error or its import, through a pipe. */
#include "files/mesh/assimp.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "files/input.h"

/* One end of the pipe. Both ends go through the same steps: where the child writes what a pointer
 * leads to, the parent reads it into new memory and points there. */
typedef struct {
    FILE *stream;
    bool sends;
    Import *import;
    Error *error;
} Channel;

static bool bytes_pass(const Channel *channel, void *bytes, size_t size)
{
    return (channel->sends ? fwrite(bytes, 1, size, channel->stream)
                           : fread(bytes, 1, size, channel->stream)) == size;
}

/* `pointer` is the address of a pointer, which stays NULL if it is. */
static bool array_pass(const Channel *channel, void *pointer, size_t count, size_t size)
{
    void *array = NULL;
    memcpy(&array, pointer, sizeof array);
    if (!array)
        return true;
    if (!channel->sends && !(array = import_alloc(channel->import, count, size, channel->error)))
        return false;
    memcpy(pointer, &array, sizeof array);
    return bytes_pass(channel, array, count * size);
}

static bool piece_pass(const Channel *channel, Piece *piece, const Piece *previous)
{
    if (previous && previous->shape == piece->shape) {
        const mat4s transform = piece->transform;
        *piece = *previous;
        piece->transform = transform;
        return true;
    }
    const vec3s **arrays[] = {&piece->positions, &piece->normals, &piece->tangents,
                              &piece->bitangents, &piece->uvs};
    bool ok = array_pass(channel, &piece->indices, piece->index_count, sizeof(uint32_t));
    for (size_t i = 0; ok && i < COUNT_OF(arrays); i++)
        ok = array_pass(channel, arrays[i], piece->vertex_count, sizeof(vec3s));
    return ok;
}

static MapSource *map_at(const Import *import, int index)
{
    MaterialMaps *maps = &import->materials[index / 2];
    return index % 2 ? &maps->normal : &maps->color;
}

static bool map_pass(const Channel *channel, int index)
{
    MapSource *map = map_at(channel->import, index);
    size_t length = channel->sends && map->name ? strlen(map->name) + 1 : 0;
    if (!bytes_pass(channel, &length, sizeof length) || !array_pass(channel, &map->name, length, 1))
        return false;
    for (int i = 0; map->data && i < index; i++) {
        const MapSource *earlier = map_at(channel->import, i);
        if (earlier->data && earlier->number == map->number) {
            map->data = earlier->data;
            return true;
        }
    }
    return array_pass(channel, &map->data,
                      map->size ? map->size : (size_t)4 * map->width * map->height, 1);
}

static bool import_pass(const Channel *channel)
{
    Import *import = channel->import, head = *import;
    if (!bytes_pass(channel, &head, sizeof head))
        return false;
    *import = (Import){head.pieces,         head.piece_count, head.materials,
                       head.material_count, import->blocks,   import->block_count};
    bool ok = array_pass(channel, &import->pieces, import->piece_count, sizeof(Piece)) &&
              array_pass(channel, &import->materials, (size_t)import->material_count,
                         sizeof(MaterialMaps));
    for (size_t i = 0; ok && i < import->piece_count; i++)
        ok = piece_pass(channel, &import->pieces[i], i ? &import->pieces[i - 1] : NULL);
    for (int i = 0; ok && i < 2 * import->material_count; i++)
        ok = map_pass(channel, i);
    return ok;
}

static void child_work(void *job, FILE *stream)
{
    AssimpFiles *files = job;
    files->opened = stream;
    Import import = {0};
    Error error = {""}, none = {""};
    const bool ok = assimp_parse(files, &import, &error);
    fputc('\0', stream);
    fwrite(ok ? &none : &error, sizeof error, 1, stream);
    if (ok)
        import_pass(&(Channel){stream, true, &import, &error});
}

/* Opens what the child opened, so that those files are guarded and watched as inputs too. */
static void paths_note(FILE *stream)
{
    char path[FILENAME_MAX];
    size_t length = 0;
    for (int c = 0; (c = fgetc(stream)) != EOF && (c || length > 0);) {
        path[length] = (char)c;
        length = c ? length + (length + 1 < sizeof path) : 0;
        FILE *opened = c ? NULL : input_open(path, &(uint64_t){0}, &(Error){0});
        if (opened)
            fclose(opened);
    }
}

/* Damage may also have made the child write over its own memory, and go on. */
static bool import_is_sound(const Import *import)
{
    bool sound = import->pieces && import->materials;
    for (size_t i = 0; sound && i < import->piece_count; i++) {
        const Piece *piece = &import->pieces[i];
        sound = piece->positions && piece->indices && piece->index_count % 3 == 0 &&
                (unsigned)piece->material < (unsigned)import->material_count;
        for (uint32_t corner = 0; sound && corner < piece->index_count; corner++)
            sound = piece->indices[corner] < piece->vertex_count;
    }
    return sound;
}

bool assimp_read(const char *path, Extent extent, Import *import, Error *error)
{
    Child child;
    if (!system_child_start(&child, child_work, &(AssimpFiles){.path = path, .extent = extent}))
        return FAIL(error, "cannot start a process for Assimp: %s", strerror(errno));
    paths_note(child.stream);
    error_set(error, "is damaged, or too large for the memory: Assimp crashed or hung on it");
    Error theirs;
    bool ok = fread(&theirs, sizeof theirs, 1, child.stream) == 1;
    if (ok && *theirs.message)
        ok = FAIL(error, "%.*s", (int)sizeof theirs.message - 1, theirs.message);
    ok = ok && import_pass(&(Channel){child.stream, false, import, error}) &&
         import_is_sound(import);
    system_child_end(&child);
    return ok;
}
