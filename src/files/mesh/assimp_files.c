/* Assimp reads through these callbacks, which mend what it would trip over. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "files/input.h"
#include "files/mesh/assimp.h"
#include "files/mesh/paths.h"

/* The processor time that Assimp gets. It needs under a tenth of this for the common formats. */
enum { SECONDS_AT_LEAST = 10, SECONDS_A_MEGABYTE = 10 };

typedef struct {
    struct aiFile callbacks; /* first, so that a pointer to it is one to the whole */
    FILE *stream;
    Extent extent;
    uint64_t position;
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
    for (size_t i = 0; file->extent.lower_case && i < read; i++)
        bytes[i] = (char)tolower((unsigned char)bytes[i]);
    file->position += read;
    return read / size;
}

/* Assimp asks for a companion file by the main file's folder followed by the name. */
static FILE *companion_open(const AssimpFiles *files, const char *path, Extent *extent)
{
    const char *main_path = files->path;
    const size_t folder_length = (size_t)(path_name(main_path) - main_path);
    const char *name = strncmp(path, main_path, folder_length) == 0 ? path + folder_length : path;
    Error unused;
    char *found = mesh_path_find(main_path, name, &unused);
    FILE *stream = found ? input_open(found, &extent->size, &unused) : NULL;
    if (found && *found) {
        fwrite(found, strlen(found) + 1, 1, files->opened);
        fflush(files->opened);
    }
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
    AssimpFiles *files = (AssimpFiles *)io->UserData;
    Error unused;
    File *file = mode[0] == 'r' ? memory_zeroed(1, sizeof *file, &unused) : NULL;
    if (!file)
        return NULL;
    file->callbacks = (struct aiFile){.ReadProc = file_read,
                                      .TellProc = file_tell,
                                      .FileSizeProc = file_size,
                                      .SeekProc = file_seek};
    if (strcmp(path, files->path) == 0) {
        file->stream = input_open(path, &file->extent.size, &unused);
        file->extent = files->extent;
    } else {
        file->stream = companion_open(files, path, &file->extent);
    }
    if (file->stream && file->extent.size > files->bytes) {
        files->bytes = file->extent.size;
        system_child_allow(SECONDS_AT_LEAST + SECONDS_A_MEGABYTE * files->bytes / 1000000,
                           (uint64_t)8 << 30);
    }
    if (file->stream && file_seek(&file->callbacks, 0, aiOrigin_SET) == aiReturn_SUCCESS)
        return &file->callbacks;
    file_close(io, &file->callbacks);
    return NULL;
}

struct aiFileIO assimp_callbacks(AssimpFiles *files)
{
    system_child_allow(SECONDS_AT_LEAST, (uint64_t)8 << 30);
    return (struct aiFileIO){file_open, file_close, (aiUserData)files};
}
