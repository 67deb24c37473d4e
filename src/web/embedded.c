/* Takes the place of base/embedded.c. The page's raw files are packed (see pack-data), and each is
 * unpacked when it is first asked for. */
#include "base/embedded.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "files/image/file.h"

static const Embedded *unpacked_find(const Embedded *packed)
{
    static Embedded unpacked[256]; /* in the order of embedded_files */
    assert(packed - embedded_files < (ptrdiff_t)COUNT_OF(unpacked));
    Embedded *file = &unpacked[packed - embedded_files];
    Texture texture;
    const Image *image = &texture.images[0][0];
    if (!file->path && texture_decode("", packed->data, packed->size, NULL, &texture, &(Error){0}))
        *file =
            (Embedded){packed->path, image->data, image_row_size(image) * (size_t)image->height};
    return file->path ? file : NULL;
}

const Embedded *embedded_find(const char *folder, const char *name, const char *extension)
{
    char path[128];
    snprintf(path, sizeof path, "%s%s%s", folder, name, extension);
    const Embedded *file = embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return !file->path ? NULL : text_same(path_extension(path), "raw") ? unpacked_find(file) : file;
}
