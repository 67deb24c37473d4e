/* Takes the place of base/embedded.c. The page's raw files are packed (see pack-data), and each is
 * unpacked when it is first asked for. */
#include "base/embedded.h"

#include <string.h>

#include "web/web.h"

typedef struct Unpacked {
    Embedded file;
    struct Unpacked *older;
} Unpacked;

static const Embedded *unpacked_find(const Embedded *packed)
{
    static Unpacked *newest;
    for (const Unpacked *known = newest; known; known = known->older)
        if (known->file.path == packed->path)
            return &known->file;

    Error error;
    Texture texture = {0};
    Unpacked *made = texture_decode("packed", packed->data, packed->size, NULL, &texture, &error)
                         ? memory_alloc(1, sizeof *made, &error)
                         : NULL;
    if (!made) {
        texture_free(&texture);
        return NULL;
    }
    const Image *image = &texture.images[0][0];
    *made = (Unpacked){{packed->path, image->data, image_row_size(image) * (size_t)image->height},
                       newest};
    newest = made;
    return &made->file;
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

bool web_save_built_in(const char *name, const char *path)
{
    Error error;
    Outputs outputs = {0};
    const Embedded *file = embedded_find("data/", name, ".raw");
    FILE *stream = file ? outputs_open(&outputs, path, &error) : NULL;
    if (stream)
        fwrite(file->data, 1, file->size, stream);
    return outputs_finish(&outputs, stream != NULL, &error);
}
