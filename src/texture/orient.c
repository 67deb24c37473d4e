#include "texture/orient.h"

#include <string.h>

#include "base/threads.h"

Patch patch_of(const Image *image)
{
    return (Patch){.image = image, .width = image->width, .height = image->height};
}

void *patch_texel(const Patch *patch, int x, int y)
{
    const bool transposed = patch->orientation.transposed;
    x = patch->orientation.from_right ? patch->width - 1 - x : x;
    y = patch->orientation.from_bottom ? patch->height - 1 - y : y;
    return image_texel(patch->image, patch->left + (transposed ? y : x),
                       patch->top + (transposed ? x : y));
}

static bool keeps_rows(Orientation orientation)
{
    return !orientation.from_right && !orientation.transposed;
}

static void rows_copy(void *patches, int top, int bottom)
{
    const Patch from = ((Patch *)patches)[0], to = ((Patch *)patches)[1];
    const int run = keeps_rows(from.orientation) && keeps_rows(to.orientation) ? to.width : 1;
    const size_t size = (size_t)run * image_texel_size(to.image);
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < to.width; x += run)
            memcpy(patch_texel(&to, x, y), patch_texel(&from, x, y), size);
}

void patch_copy(Patch from, Patch to)
{
    parallel_ranges(to.height, rows_worth_a_thread(to.width), rows_copy, (Patch[]){from, to});
}

bool image_orient(Image *image, Orientation orientation, Error *error)
{
    if (keeps_rows(orientation) && !orientation.from_bottom)
        return true;
    const int width = orientation.transposed ? image->height : image->width;
    const int height = orientation.transposed ? image->width : image->height;
    Image picture;
    if (!image_alloc(&picture, width, height, image->channels, image->type, error))
        return false;
    patch_copy((Patch){image, 0, 0, width, height, orientation}, patch_of(&picture));
    image_free(image);
    *image = picture;
    return true;
}
